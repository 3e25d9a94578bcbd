"""`hollow`: a test must check what the code does."""

from collections.abc import Iterator

from correct.records.rule import Rule
from correct.scan.check import SourceCheck, Span, options_of
from correct.syntax.assertions import hollow_tests
from correct.syntax.assertions.discovery import is_test_file
from correct.syntax.names import Module


class Check(SourceCheck):
    words = ("def",)

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        options_of(rule)

    def reads(self, path: str) -> bool:
        return is_test_file(path) and super().reads(path)

    def spans(self, module: Module) -> Iterator[Span]:
        for test, weakness in hollow_tests(module):
            yield Span.of(test.site, f"{weakness.why} {weakness.should}")
