"""Which module a Python file is."""

import posixpath
from collections.abc import Iterable, Mapping

SOURCE_FOLDERS = ("src/", "lib/")


def is_python(path: str) -> bool:
    return path.endswith((".py", ".pyi", ".pyw"))


class Layout:
    def __init__(
        self,
        paths: Iterable[str],
        modules: Mapping[str, str] | None = None,
        renames: Mapping[str, str] | None = None,
    ) -> None:
        """`modules` and `renames` let an old file be read under today's path and names."""
        self._packages = {posixpath.dirname(p) for p in paths if p.endswith("/__init__.py")}
        self._modules = modules or {}
        self.renames = renames or {}

    def module_of(self, path: str) -> str:
        if path in self._modules:
            return self._modules[path]
        top = posixpath.dirname(path)
        while top and top not in self._packages:  # a namespace folder inside a package
            top = posixpath.dirname(top)
        if not top:
            top = next((each[:-1] for each in SOURCE_FOLDERS if path.startswith(each)), "")
        while top in self._packages:
            top = posixpath.dirname(top)
        inside = posixpath.splitext(path[len(top) :].lstrip("/"))[0]
        return inside.removesuffix("/__init__").replace("/", ".")


def within(name: str, prefix: str) -> bool:
    """Whether a dotted name is `prefix` or stands under it."""
    return name == prefix or name.startswith(f"{prefix}.")


def renamed(name: str, renames: Mapping[str, str]) -> str:
    """A dotted name after its longest renamed prefix is replaced."""
    prefix = name
    while renames and prefix:
        if prefix in renames:
            return renames[prefix] + name[len(prefix) :]
        prefix = prefix.rpartition(".")[0]
    return name
