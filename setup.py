"""Declares the optional C extensions. Without a compiler, Volition does their work in Python."""

from pathlib import Path

from setuptools import Extension, setup


def extension(package: str, name: str) -> Extension:
    folder = Path("src", *package.split("."))
    return Extension(
        f"{package}.{name}",
        sources=[(folder / "extension" / "module.c").as_posix()],  # It includes all the others.
        depends=sorted(path.as_posix() for path in folder.rglob("*.[ch]")),
        optional=True,
    )


setup(
    ext_modules=[
        extension("volition.backends.c", "extension_module"),
        extension("volition.world.navigation", "native_mesh"),
        extension("volition.world.simulation", "native_levels"),
    ]
)
