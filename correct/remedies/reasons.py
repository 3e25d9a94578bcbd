"""Why a level has nothing to offer a shape of mistake, and what design work would change that."""

from correct.records.mistake import MistakeClass
from correct.records.remedy import DeclinedError
from correct.remedies.history import last_word, usual_files

# Each shape has a reason, and may have a sketch of the design that would remove the mistake.
ARCHITECTURE = {
    "keyword": (
        "The fixes pass `{right}` at each call of `{subject}`; no helper owns that choice.",
        "Owner: one function that calls `{subject}` and decides `{right}`. Move the callers to "
        "it, then ban `{subject}` everywhere else.",
    ),
    "await": ("`{subject}` is the right call; only its `await` was forgotten.", ""),
    "with": (
        "Each caller of `{subject}` releases the resource itself; no helper does it for them.",
        "Owner: one function that runs `with {word}(...)` and returns only the result, so that "
        "callers never hold the resource.",
    ),
    "keep": (
        "Each caller keeps the result of `{subject}` in its own way; no helper owns them.",
        "Owner: one function that calls `{subject}` and holds each result until it is finished "
        "with. Move the callers to it, then ban `{subject}` everywhere else.",
    ),
    "guard": (
        "Each caller checks `{right}` before `{subject}` by hand; no helper does both.",
        "Owner: one function that checks `{right}` and then calls `{word}`. Move the callers to "
        "it, then ban `{subject}` everywhere else.",
    ),
    "none-guard": (
        "What to do when `{subject}` is None differs from place to place.",
        "Owner: one accessor that returns `{subject}`, or raises a clear error when it is None. "
        "Make the value itself private.",
    ),
    "none-test": ("Whether an empty value counts as absent is decided at each test.", ""),
    "literal": (
        "Each caller of `{subject}` spells the argument out; no constant holds it.",
        "Owner: one named constant for {right}, which every call of `{subject}` uses.",
    ),
    "decorator": (
        "Nothing in the code says which definitions need `{right}`.",
        "Owner: the place that registers these definitions. Apply `{right}` there.",
    ),
    "attribute": (
        "Each class chooses `{right}` for itself.",
        "Owner: the base class. Take the default of `{right}` away, so that each subclass chooses.",
    ),
    "ruff": ("ruff's {subject} is about how code is written; there is no path to remove.", ""),
    "revert": ("The reverts share no edit, so they show no one wrong way to remove.", ""),
}
TYPES = {
    "swap": "`{subject}` is as well typed as `{right}`, so a checker accepts both.",
    "with": "No type says that the result of `{subject}` must be entered with `with`.",
    "keep": "No type says that the result of `{subject}` must be kept.",
    "guard": "No type says that `{right}` was checked before `{subject}`.",
    "none-test": "A test of truth is well typed for any value.",
    "import": "A type checker does not see when `{subject}` is loaded.",
    "entry": "`{subject}` has the same type with or without an entry.",
    "decorator": "A definition is well typed with or without `{right}`.",
    "attribute": "A class that inherits `{right}` is well typed.",
    "ruff": "No option of a type checker matches ruff's {subject}.",
}
UNNAMED = {
    "architecture": "The evidence names no function, module or list that could be removed.",
    "types": "The evidence names no signature that could be tightened.",
    "test": "No past fix is recorded that a test could be run against.",
}


def no_recipe(level: str, mistake: MistakeClass) -> DeclinedError:
    words = {"subject": mistake.subject, "right": mistake.right, "word": last_word(mistake.subject)}
    if not (mistake.subject or mistake.right):
        return DeclinedError(UNNAMED[level])
    if level == "architecture":
        why, sketch = ARCHITECTURE.get(mistake.shape, (UNNAMED[level], ""))
        return DeclinedError(why.format_map(words), proposal(mistake, sketch.format_map(words)))
    if level == "types":
        why = TYPES.get(mistake.shape, UNNAMED[level])
        return DeclinedError(why.format_map(words))
    return DeclinedError(UNNAMED[level])


def proposal(mistake: MistakeClass, sketch: str) -> str:
    files = usual_files(mistake)
    return f"{sketch}\nFiles: {', '.join(files)}." if sketch and files else sketch


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
