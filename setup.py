"""Declares the optional native backend. Without a C compiler, Volition installs and decides in Python."""

from pathlib import Path

from setuptools import Extension, setup

FOLDER = Path("src/volition/backends/c")

setup(
    ext_modules=[
        Extension(
            "volition.backends.c.extension_module",
            sources=[(FOLDER / "extension" / "module.c").as_posix()],  # It includes all the others.
            depends=sorted(path.as_posix() for path in FOLDER.rglob("*.[ch]")),
            optional=True,
        )
    ]
)
