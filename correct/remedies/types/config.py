"""Adds one option to a type checker's config, and leaves the rest of the file as it was."""

import re
from typing import Any

from correct.records.remedy import DeclinedError
from correct.remedies.checkers import Checker

MYPY_KEY = "enable_error_code"


def with_option(checker: Checker, data: bytes, option: str) -> bytes:
    text = data.decode(errors="surrogateescape")
    newline = "\r\n" if "\r\n" in text else "\n"
    mark = "\ufeff" * text.startswith("\ufeff")
    plain = text.removeprefix(mark).replace(newline, "\n")
    suffix = checker.config.rpartition(".")[2]
    changed = {"toml": _in_toml, "json": _in_json}.get(suffix, _in_ini)(checker, plain, option)
    if changed == plain:
        raise DeclinedError(f"{checker.config} has no section for {checker.name}'s options.")
    return (mark + changed.replace("\n", newline)).encode(errors="surrogateescape")


def _in_toml(checker: Checker, text: str, option: str) -> str:
    import tomlkit

    try:
        document: Any = tomlkit.parse(text)
        table = document if checker.config == "ty.toml" else document["tool"][checker.name]
    except (ValueError, KeyError):
        return text
    if checker.name == "ty":
        table.setdefault("rules", tomlkit.table())[option] = "error"
    elif checker.name != "mypy":
        table[option] = "error"
    elif isinstance(codes := table.get(MYPY_KEY), str):
        table[MYPY_KEY] = f"{codes}, {option}"
    elif codes is not None:
        codes.append(option)
    else:
        return re.sub(
            r"(?m)^\[tool\.mypy\].*\n", rf'\g<0>{MYPY_KEY} = ["{option}"]\n', text, count=1
        )
    return tomlkit.dumps(document)


def _in_ini(checker: Checker, text: str, option: str) -> str:
    section = re.search(r"(?ms)^\[mypy\][^\n]*\n(.*?)(?=^\[|\Z)", text)
    if section is None:
        return text
    # A value goes on over the indented lines below it.
    listed = re.search(rf"(?m)^{MYPY_KEY} *[=:].*(\n([ \t]+)\S.*)*", section[1])
    if listed is None:
        return f"{text[: section.start(1)]}{MYPY_KEY} = {option}\n{text[section.start(1) :]}"
    end = section.start(1) + listed.end()
    comma = "" if listed[0].rstrip().endswith((",", "=")) else ","
    gap = f"\n{listed[2]}" if listed[1] else " "
    return f"{text[:end]}{comma}{gap}{option}{text[end:]}"


def _in_json(checker: Checker, text: str, option: str) -> str:
    """By hand, as pyright's JSON may hold comments."""
    opening = re.search(r"(?m)^\s*\{(\s*)", text)
    if opening is None:
        return text
    rest = text[opening.end() :]
    comma = "" if rest.startswith("}") else f",{opening[1]}"
    return f'{text[: opening.end()]}"{option}": "error"{comma}{rest}'
