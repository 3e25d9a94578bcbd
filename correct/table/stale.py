"""Finds the files and symbols that an instruction names, and that the repository lacks."""

import posixpath
import re
import sys
from collections.abc import Collection
from functools import cached_property

from correct.git.snapshots import Snapshot
from correct.globs import matcher
from correct.roles import role_of
from correct.settings import Settings
from correct.syntax.languages import BY_SUFFIX, suffix_of
from correct.syntax.layout import Layout, is_python
from correct.syntax.markdown import CODE_SPAN

LINK_TARGET = re.compile(r"\]\(([^()\s#:]+)(?:#[^()\s]*)?\)")
PATH = re.compile(r"(?:\./)?((?:[\w.-]+/)*[\w.-]*)(?:::[\w:]+|:\d+)?")
SYMBOL = re.compile(r"@?([^\W\d]\w*(?:\.[^\W\d]\w*)*)(\(.*\))?")
LOOKS_DEFINED = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]|^_\w|[A-Z]_[A-Z]")
MADE_UP = re.compile(
    r"foo|bar\b|baz|xxx|example|(?:^|[/_])(?:my|your|some|new)[_A-Z-]|path/to|\.\.\.|(?:^|/)\d",
    re.IGNORECASE,
)
FILE_SUFFIXES = {*BY_SUFFIX, "toml", "cfg", "ini", "txt", "rst", "mdc", "mdx", "sql"}
MAX_FILE_BYTES = 2_000_000


class Inventory:
    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self._snapshot = snapshot
        self._ours = tuple(settings.path(name) for name in ("rules", "fixtures", "findings.jsonl"))

    def gone(self, words: str, source: str, banned: Collection[str] = ()) -> list[str]:
        """What `words`, from the file `source`, name in vain. What they ban may well be absent."""
        links = LINK_TARGET.findall(CODE_SPAN.sub("code", words))
        folder = posixpath.dirname(source)
        missing = [
            each
            for each in links
            if not each.startswith("/") and not self._has_path(posixpath.join(folder, each))
        ]
        for span in CODE_SPAN.finditer(words):
            name = span[2].strip()
            is_banned = any(
                name.partition("(")[0].endswith(each.rpartition(".")[2]) for each in banned
            )
            if not MADE_UP.search(name) and not is_banned and self._lacks(name, folder):
                missing.append(name)
        return list(dict.fromkeys(missing))

    def _lacks(self, name: str, folder: str) -> bool:
        path = PATH.fullmatch(name)
        if path and (suffix_of(path[1]) in FILE_SUFFIXES or path[1].endswith("/")):
            # A file that the program reads or writes when it runs is named in the code.
            is_named = posixpath.basename(path[1].rstrip("/")).encode() in self._code
            stands = self._has_path(path[1]) or self._has_path(posixpath.join(folder, path[1]))
            return not stands and (not is_named or self._is_source_path(path[1]))
        symbol = SYMBOL.fullmatch(name)
        return symbol is not None and self._lacks_symbol(symbol[1], is_called=bool(symbol[2]))

    def _is_source_path(self, path: str) -> bool:
        return is_python(path) and "/" in path and self._has_path(posixpath.dirname(path))

    def _lacks_symbol(self, dotted: str, *, is_called: bool) -> bool:
        head, *rest = dotted.split(".")
        if rest and head in self._modules:
            module = max((m for m in self._modules if f"{dotted}.".startswith(f"{m}.")), key=len)
            member = dotted.removeprefix(module).split(".")[1:2]
            text = self._snapshot.text(self._modules[module])
            is_open = "import *" in text or "__getattr__" in text
            named = not member or re.search(rf"\b{member[0]}\b", text)
            return not (named or is_open or dotted.encode() in self._code)
        if head in sys.stdlib_module_names or not (is_called or LOOKS_DEFINED.search(dotted)):
            return False
        word = dotted.rpartition(".")[2]
        return word.encode() not in self._code and not self._has_path(f"{word}.py")

    def _has_path(self, path: str) -> bool:
        name = posixpath.normpath(path)
        is_elsewhere = name.split("/")[0] in (".", "..")
        return is_elsewhere or f"/{name}/" in self._listing or self._ignored(path)

    @cached_property
    def _listing(self) -> str:
        return "\n".join(f"/{path}/" for path in self._snapshot.paths)

    def _ignored(self, path: str) -> bool:
        lines = (
            self._snapshot.text(".gitignore").splitlines() if ".gitignore" in self._snapshot else []
        )
        return matcher(tuple(each for each in lines if "\\" not in each and each.strip("! ")))(path)

    @cached_property
    def _modules(self) -> dict[str, str]:
        layout = Layout(self._snapshot.paths)
        return {layout.module_of(p): p for p in self._snapshot.paths if role_of(p) == "source"}

    @cached_property
    def _code(self) -> bytes:
        """Code and configuration. Documents can be as stale as the instructions are."""
        paths = [
            path
            for path in self._snapshot.paths
            if role_of(path) not in ("foreign", "chatter") and not path.startswith(self._ours)
            if suffix_of(path) not in ("md", "mdc", "mdx", "rst", "") or path.endswith("file")
        ]
        contents = self._snapshot.read_many(paths)
        return b"\n".join(each for each in contents if len(each) < MAX_FILE_BYTES)
