"""What PyInstaller cannot find from `import` statements: data files, and the optional C extensions."""

from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files

_IMPORTED_BY_NAME = ("volition.backends.c.extension_module", "volition.world.navigation.native_mesh")

datas = collect_data_files("volition", excludes=["**/extension/*", "**/*.pyi"])
hiddenimports = [name for name in _IMPORTED_BY_NAME if find_spec(name) is not None]
