"""What a name in a Python file refers to, through imports, aliases, scopes and shadowing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ast_grep_py import SgNode

from correct.syntax.declarations import string_value
from correct.syntax.imports import Import, read_imports
from correct.syntax.layout import renamed, within
from correct.syntax.source import Source, start_of

FUNCTIONS = {"function_definition", "lambda"}
COMPREHENSIONS = {
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
}
DEFINITIONS = {"function_definition", "class_definition"}
UNPACKING = {
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "list_splat_pattern",
    "dictionary_splat_pattern",
}
PARAMETERS = {"parameters", "lambda_parameters", "typed_parameter"}
TARGET_FIELD = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "function_definition": "name",
    "class_definition": "name",
}
IMPORT_PARTS = {"dotted_name", "aliased_import"}
BRANCHES = {"if_statement", "try_statement", "for_statement", "while_statement", "match_statement"}
MAX_ALIAS_HOPS = 8


@dataclass(frozen=True)
class Binding:
    node: SgNode
    scope: SgNode
    imported: str | None = None
    value: SgNode | None = None


class Module:
    """A Python source with its names resolved on demand. Builtins resolve to their bare name."""

    def __init__(self, source: Source, name: str, renames: Mapping[str, str] | None = None) -> None:
        self.source = source
        self.name = name
        self.renames = renames or {}
        self._bindings: dict[str, list[Binding]] = {}

    @cached_property
    def imports(self) -> list[Import]:
        return read_imports(self.source, self.name)

    @cached_property
    def dynamic_imports(self) -> list[tuple[str, SgNode]]:
        """The modules that `import_module` or `__import__` is given as a literal, and the calls."""
        found = []
        for token in (*self.source.tokens("import_module"), *self.source.tokens("__import__")):
            callee = _expression_ending_at(token)
            call = callee.parent() if callee else None
            arguments = call.field("arguments") if call else None
            if call and arguments and (name := string_value(arguments.children()[1])):
                found.append((name, call))
        return found

    def may_mention(self, name: str) -> bool:
        """Whether the file has the words to spell a dotted name. It is not parsed for this."""
        olds = (old + name[len(new) :] for old, new in self.renames.items() if within(name, new))
        if any(within(new, name) for new in self.renames.values()):
            return True
        return any(all(map(self._has_word, each.split("."))) for each in (name, *olds))

    def _has_word(self, word: str) -> bool:
        return word in self.name.split(".") or next(self.source.offsets(word), None) is not None

    def meanings(self, node: SgNode, hops: int = 0) -> set[str]:
        """The dotted names that an expression may stand for. Empty for a local value."""
        head, attributes = split_chain(node)
        if head.kind() != "identifier" or hops > MAX_ALIAS_HOPS:
            return set()
        names = (".".join([each, *attributes]) for each in self._head_meanings(head, hops))
        return {renamed(name.removeprefix("builtins."), self.renames) for name in names}

    def references(self, name: str) -> Iterator[SgNode]:
        """Each expression that reads `name` or something under it.

        `*.close` is that attribute of any receiver, and `*.socket.close` narrows the receiver.
        """
        if name.startswith("*."):
            yield from self._attributes(name[2:].split("."))
            return
        name = name.removeprefix("builtins.")
        if not self.may_mention(name):
            return
        words = {name.rpartition(".")[2]}
        words.update(old.rpartition(".")[2] for old, new in self.renames.items() if new == name)
        words.update(
            each.local
            for each in self.imports
            if each.local != "*" and within(renamed(each.meaning, self.renames), name)
        )
        for word in sorted(words):
            self.source.require_parsed(word)
            for token in self.source.tokens(word):
                node = _expression_ending_at(token)
                if node and any(within(each, name) for each in self.meanings(node)):
                    yield node

    def _attributes(self, ending: list[str]) -> Iterator[SgNode]:
        self.source.require_parsed(ending[-1])
        for token in self.source.tokens(ending[-1]):
            node = _expression_ending_at(token)
            if node and node != token:
                head, attributes = split_chain(node)
                if [head.text(), *attributes][-len(ending) :] == ending:
                    yield node

    def _head_meanings(self, head: SgNode, hops: int) -> Iterator[str]:
        word = head.text()
        bindings = self._visible_bindings(head)
        for binding in bindings:
            if binding.imported:
                yield binding.imported
            elif binding.value and binding.value.kind() in ("identifier", "attribute"):
                yield from self.meanings(binding.value, hops + 1)
            if binding.scope == self.source.root and not binding.imported:
                yield f"{self.name}.{word}"
        if not bindings:
            yield word
            yield from (f"{each.meaning}.{word}" for each in self.imports if each.local == "*")

    def _visible_bindings(self, use: SgNode) -> list[Binding]:
        bindings = self._bindings_of(use.text())
        runs_later = False
        for depth, scope in enumerate(_scopes(use)):
            if depth and scope.kind() == "class_definition":
                continue
            here = [each for each in bindings if each.scope == scope]
            earlier = [each for each in here if _end_of(each) <= start_of(use)]
            is_function = scope.kind() in FUNCTIONS or scope.kind() in COMPREHENSIONS
            if here and (runs_later or earlier or is_function):
                return _surviving(here if runs_later else earlier or here)
            runs_later = runs_later or scope.kind() in FUNCTIONS
        return []

    def _bindings_of(self, word: str) -> list[Binding]:
        if word not in self._bindings:
            tokens = self.source.tokens(word)
            found = [
                Binding(each.statement, next(_scopes(each.statement)), imported=each.meaning)
                for each in self.imports
                if each.local == word
            ]
            found += filter(None, map(_binding_at, tokens))
            declared = {
                next(_scopes(token)): parent.kind()
                for token in tokens
                if (parent := token.parent())
                and parent.kind() in ("global_statement", "nonlocal_statement")
            }
            self._bindings[word] = [
                Binding(each.node, self.source.root, each.imported, each.value)
                if each.scope in declared
                else each
                for each in sorted(found, key=_end_of)
                if declared.get(each.scope) != "nonlocal_statement"
            ]
        return self._bindings[word]


def split_chain(node: SgNode) -> tuple[SgNode, list[str]]:
    """`a.b.c` as the node of `a` and the words after it."""
    attributes: list[str] = []
    while True:
        if (receiver := node.field("object")) and (attribute := node.field("attribute")):
            attributes.append(attribute.text())
            node = receiver
        elif node.kind() == "parenthesized_expression":
            node = node.children()[1]
        else:
            return node, attributes[::-1]


def _expression_ending_at(token: SgNode) -> SgNode | None:
    """The expression that an identifier reads, or None where it names or binds something."""
    parent = token.parent()
    if parent is None or parent.kind() in IMPORT_PARTS or parent.kind().startswith("global"):
        return None
    if parent.field("attribute") == token:
        return parent
    is_keyword = parent.kind() == "keyword_argument" and parent.field("name") == token
    return None if is_keyword or _binding_at(token) else token


def _binding_at(token: SgNode) -> Binding | None:
    target, parent = token, token.parent()
    while parent and parent.kind() in UNPACKING:
        target, parent = parent, parent.parent()
    if parent is None:
        return None
    kind = parent.kind()
    if kind in PARAMETERS or (kind.endswith("default_parameter") and parent.field("name") == token):
        function = next(each for each in token.ancestors() if each.kind() in FUNCTIONS)
        return Binding(token, function)
    if kind == "as_pattern_target":
        return Binding(token, next(_scopes(token)))
    if kind in TARGET_FIELD and parent.field(TARGET_FIELD[kind]) == target:
        value = parent.field("right") if kind == "assignment" and target == token else None
        return Binding(token, next(_scopes(token)), value=value)
    return None


def _scopes(node: SgNode) -> Iterator[SgNode]:
    """The scopes in which a node is evaluated, innermost first."""
    inner = node
    for outer in node.ancestors():
        kind = outer.kind()
        opens = kind in FUNCTIONS or kind in DEFINITIONS
        if kind in COMPREHENSIONS or (opens and outer.field("body") == inner):
            yield outer
        inner = outer
    yield inner


def _end_of(binding: Binding) -> int:
    """Where a binding takes effect: in `open = wrap(open)`, only after the right side."""
    return (binding.value or binding.node).range().end.index


def _surviving(bindings: list[Binding]) -> list[Binding]:
    """The last binding that always runs, and those after it that may."""
    for index in reversed(range(len(bindings))):
        if _always_runs(bindings[index]):
            return bindings[index:]
    return bindings


def _always_runs(binding: Binding) -> bool:
    for outer in binding.node.ancestors():
        if outer == binding.scope:
            break
        if outer.kind() in BRANCHES:
            return False
    return next(_scopes(binding.node)) == binding.scope or binding.scope.kind() in FUNCTIONS
