"""A parameter that callers keep forgetting becomes required and keyword-only."""

from ast_grep_py import SgNode

from correct.records.mistake import MistakeClass
from correct.records.remedy import DeclinedError
from correct.remedies.checkers import find_checker
from correct.remedies.edits import Edit, PassByKeyword, Plan, RequireKeyword, span_of
from correct.remedies.functions import Function, Parameter, Place, named_in_string
from correct.remedies.project import Project
from correct.remedies.reasons import count
from correct.remedies.types.signatures import all_calls, internal_function
from correct.roles import role_of
from correct.syntax.calls import Call
from correct.syntax.declarations import string_value
from correct.syntax.source import line_of

CONSTANTS = {"none", "true", "false", "integer", "float"}
MAX_CALLS_CHANGED = 40


def require_parameter(mistake: MistakeClass, project: Project) -> Plan | None:
    if mistake.shape != "keyword":
        return None
    name = mistake.right
    function = internal_function(project, mistake.subject, f"Make `{name}` required")
    parameter = function.parameter(None, name)
    if parameter is None or parameter.default is None or parameter.kind == "positional-only":
        raise DeclinedError(f"`{function.word}` has no optional keyword `{name}` today.")
    if parameter.kind == "either" and any(each.kind == "*" for each in function.parameters):
        raise DeclinedError(f"`*args` follows `{name}`, so it cannot become keyword-only.")
    find_checker(project)
    _refuse_hidden_calls(project, function)
    changes = {
        use: _passing(function, parameter, use, call) for use, call in all_calls(project, function)
    }
    edits: list[Edit] = [each for each in changes.values() if each]
    if len(edits) > MAX_CALLS_CHANGED:
        raise DeclinedError(f"{len(edits)} calls of `{function.word}` would have to change.")
    defaulted = [use for use, edit in changes.items() if edit and edit.extra]
    return Plan(
        f"Make {name} a required keyword of {function.word}",
        (RequireKeyword(function.path, line_of(function.node), name), *edits),
        notes=_notes(parameter, defaulted),
    )


def _passing(
    function: Function, parameter: Parameter, use: Place, call: Call
) -> PassByKeyword | None:
    positional = function.positional
    index = positional.index(parameter) if parameter in positional else len(call.positional)
    names = tuple(each.name for each in positional[index : len(call.positional)])
    is_given = function.argument(call, parameter) is not None
    if is_given and not names:
        return None
    if not function.accepts(len(call.positional), set(call.keywords)) or not _is_ours(
        function, use
    ):
        raise DeclinedError(f"The call at {use} may be of another `{function.word}`.")
    if any(each.kind() == "generator_expression" for each in call.positional):
        raise DeclinedError(f"The call at {use} takes a bare generator.")
    if not is_given and not _is_constant(parameter.default):
        raise DeclinedError(
            f"The default of `{parameter.name}` is no constant that {use} could pass."
        )
    extra = (
        "" if is_given or not parameter.default else f"{parameter.name}={parameter.default.text()}"
    )
    return PassByKeyword(use.path, span_of(call.node), index, names, extra)


def _is_ours(function: Function, use: Place) -> bool:
    """Whether a method call is surely of this method, and on an instance."""
    receiver = use.node.field("object")
    if not function.is_method or receiver is None:
        return True
    if receiver.text().rpartition(".")[2][:1].isupper() and "(" not in receiver.text():
        return bool({"classmethod", "staticmethod"} & set(function.decorators))
    owner = function.dotted.split(".")[-2]
    is_near = use.module is function.module or bool(use.module.source.tokens(owner))
    is_self = receiver.text() in ("self", "cls", "super()")
    return function.word.startswith("_") or (is_near and (is_self or "_" in function.word))


def _refuse_hidden_calls(project: Project, function: Function) -> None:
    if function.owner and function.is_method and _may_override(project, function):
        raise DeclinedError(f"`{function.word}` may override a method that a library calls.")
    if function.owner and not function.is_method and "cls(" in function.owner.text():
        raise DeclinedError(f"`{function.word}` also builds itself through `cls`.")
    for module in project.mentioning(function.word):
        place = named_in_string(module, function.word)
        # In a test this is a mock's patch, and the tests are about to be run.
        if place and role_of(place.path) != "test" and not _is_declaration(place.node):
            raise DeclinedError(f"{place} names `{function.word}` in a string, and may call it so.")


def _may_override(project: Project, function: Function) -> bool:
    bases = function.owner.field("superclasses") if function.owner else None
    names = {
        name
        for each in (bases.children() if bases else ())
        for name in function.module.meanings(each)
    }
    return any(
        not project.locate(each) and not each.startswith(("abc.", "typing.", "object"))
        for each in names
    )


def _is_declaration(node: SgNode) -> bool:
    return any(e.kind() == "type" or e.text().startswith("__all__") for e in node.ancestors()[:4])


def _is_constant(node: SgNode | None) -> bool:
    return node is not None and (
        node.kind() in CONSTANTS or node.text() == "()" or string_value(node) is not None
    )


def _notes(parameter: Parameter, defaulted: list[Place]) -> tuple[str, ...]:
    outside_tests = [str(each) for each in defaulted if role_of(each.path) != "test"]
    if not outside_tests or not parameter.default:
        return ()
    return (
        f"To behave as before, {count(len(outside_tests), 'call')} outside the tests now spell out "
        f"`{parameter.name}={parameter.default.text()}`. Each may be this same mistake: "
        f"{', '.join(outside_tests)}.",
    )
