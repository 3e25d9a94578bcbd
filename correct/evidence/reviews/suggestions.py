"""Puts a suggested change into words, by the shape of its edit."""

from correct.evidence.edits import edits_in
from correct.evidence.edits.revision import Revision
from correct.records.example import Example, lines_of
from correct.records.history import Hunk
from correct.syntax.layout import is_python, renamed

ADVICE = {
    "swap": "Use `{right}` instead of `{subject}`.",
    "keyword": "Always pass `{right}=` to `{subject}`.",
    "await": "Always await `{subject}`.",
    "with": "Always use `{subject}` in a `with` block.",
    "wrap": "Always wrap `{subject}` in `{right}`.",
}


def in_words(example: Example) -> str:
    """Empty where the change is not one edit of a shape that advice can state."""
    site, fixed, after = example.lines, example.fixed_lines, example.after
    if not (site and fixed and after and is_python(example.path)):
        return ""
    hunk = Hunk(site, fixed, f"{lines_of(example.before, site)}\n", f"{lines_of(after, fixed)}\n")
    edits = edits_in(Revision(example.path, example.before, after, [hunk]))
    advice = {
        ADVICE[each.shape].format(
            subject=_as_written(each.subject, example), right=_as_written(each.right, example)
        )
        for each in edits
        if each.shape in ADVICE and each.subject
    }
    return advice.pop() if len(advice) == 1 else ""


def _as_written(name: str, example: Example) -> str:
    return f"{name[1:]}()" if name.startswith("*.") else renamed(name, example.renames)
