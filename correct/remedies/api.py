"""Whether code outside the repository may depend on a name. When in doubt, it may."""

import re

from correct.records.remedy import DeclinedError
from correct.remedies.functions import Function
from correct.remedies.project import Project
from correct.roles import role_of
from correct.syntax.declarations import list_items

PACKAGING = ("pyproject.toml", "setup.cfg", "setup.py")
IS_BUILT = re.compile(r"^\[(build-system|metadata|tool\.poetry)\]|\bsetup\(", re.MULTILINE)
HAS_PROGRAM = re.compile(r"^\[(project|tool\.poetry)\.scripts\]|console_scripts", re.MULTILINE)


def is_private(dotted: str) -> bool:
    return any(each.startswith("_") and not each.endswith("__") for each in dotted.split("."))


def is_library(project: Project, path: str) -> bool:
    """It is distributed, and either has no program of its own or ships types for its importers."""
    packaging = "\n".join(map(project.text, PACKAGING))
    folders = ("/".join(path.split("/")[:depth]) for depth in range(1, path.count("/") + 1))
    is_typed = any(f"{each}/py.typed" in project.snapshot for each in folders)
    return is_typed or bool(IS_BUILT.search(packaging) and not HAS_PROGRAM.search(packaging))


def exposure(project: Project, dotted: str, path: str, word: str) -> str:
    """What makes a name public, or nothing when it is internal."""
    if role_of(path) == "test":
        return ""
    for module in project.mentioning(word):
        exported = [name for name, _ in list_items(module.source, "__all__") or ()]
        if module.source.path.endswith("__init__.py") and not word.startswith("_"):
            exported += [each.loads.rpartition(".")[2] for each in module.imports]
        if word in exported and not is_private(module.name):
            return f"{module.source.path} exports it"
    if not is_private(dotted) and is_library(project, path):
        return "this is a library, and the name has no underscore"
    documents = [each for each in project.documenting(word) if not _is_for_contributors(each)]
    return f"{documents[0]} mentions it" if documents and not is_private(dotted) else ""


def require_internal(project: Project, function: Function, sketch: str) -> None:
    words = [function.word]
    if function.owner and function.is_method and not function.word.startswith("_"):
        words.append(function.dotted.split(".")[-2])
    for word in words:
        if reason := exposure(project, function.dotted, function.path, word):
            raise DeclinedError(
                f"`{function.word}` is public API ({reason}), so its signature stays.",
                f"Owner: `{function.dotted}`. {sketch}, after a release that warns callers.\n"
                f"Files: {function.path}.",
            )


def _is_for_contributors(path: str) -> bool:
    return re.search(r"(^|/)(AGENTS|CLAUDE|CONTRIBUTING)\.\w+$", path) is not None
