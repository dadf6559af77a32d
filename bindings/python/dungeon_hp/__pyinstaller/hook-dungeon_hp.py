"""cffi loads the library by its path, which PyInstaller cannot see."""

from PyInstaller.utils.hooks import collect_dynamic_libs

binaries = collect_dynamic_libs("dungeon_hp", search_patterns=["*.so", "*.dylib", "*.dll"])
hiddenimports = ["_cffi_backend"]
