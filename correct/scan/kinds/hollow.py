"""`hollow`: a test must check what the code does."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from correct.records.rule import Rule
from correct.scan.check import PythonCheck, options_of
from correct.syntax.assertions import hollow_tests
from correct.syntax.names import Module


class Check(PythonCheck):
    words = ("def",)

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        options_of(rule)

    def violations(self, module: Module) -> Iterator[SgNode]:
        return (test.site for test, _ in hollow_tests(module))
