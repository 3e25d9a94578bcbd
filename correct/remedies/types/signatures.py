"""Finds the internal function whose signature a recipe may tighten, and all its calls."""

from correct.records.remedy import DeclinedError
from correct.remedies.api import require_internal
from correct.remedies.functions import (
    PLAIN_DECORATORS,
    Function,
    Place,
    definitions_of,
    find_function,
    uses_of,
)
from correct.remedies.project import Project
from correct.syntax.calls import Call, call_of

MOCK_WORDS = ("assert_", "call_", "called", "await_", "return_value", "side_effect", "reset_mock")


def internal_function(project: Project, name: str, sketch: str) -> Function:
    function = find_function(project, name)
    if function is None:
        raise DeclinedError(f"`{name}` is not one function that this project defines.")
    if odd := [each for each in function.decorators if each not in PLAIN_DECORATORS]:
        raise DeclinedError(f"`{function.word}` is decorated with `{odd[0]}`, which may call it.")
    if function.is_method and len(list(definitions_of(project, function.word))) > 1:
        raise DeclinedError(f"More than one function is named `{function.word}`.")
    if f"{function.path}i" in project.sources:
        raise DeclinedError(f"The signature of `{function.word}` is repeated in a stub.")
    require_internal(project, function, sketch)
    return function


def all_calls(project: Project, function: Function) -> list[tuple[Place, Call]]:
    """Declines if any use hides the arguments that it gives."""
    calls = []
    for use in uses_of(project, function):
        call = call_of(use.node)
        if call and not call.splats:
            calls.append((use, call))
        elif call or not _is_harmless(use, function):
            how = "with unpacked arguments" if call else "without calling it"
            raise DeclinedError(
                f"{use} uses `{function.word}` {how}, so its arguments are unknown."
            )
    return calls


def _is_harmless(use: Place, function: Function) -> bool:
    """An annotation, a test of a class, or a test's mock in a method's place."""
    parent = use.node.parent() or use.node
    if any(each.kind() == "type" for each in use.node.ancestors()):
        return True
    if function.is_method:
        attribute = parent.field("attribute")
        is_mock = attribute and attribute.text().startswith(MOCK_WORDS)
        return bool(is_mock) or parent.field("left") == use.node
    outer = next((each for each in use.node.ancestors() if each.kind() == "call"), use.node)
    return function.owner is not None and outer.text().startswith(("isinstance(", "issubclass("))
