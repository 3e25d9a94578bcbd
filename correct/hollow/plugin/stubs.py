"""Makes the project's functions return at once, on demand.

Each function gets a guard as it is imported. Unlike patching, that reaches every alias, closure
and decorated function, and leaves signatures and line numbers as they are.
"""

from __future__ import annotations

import ast
import builtins
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from inspect import CO_ASYNC_GENERATOR, CO_GENERATOR, CO_NESTED
from types import CodeType, FrameType
from typing import Any, NamedTuple

GUARD = "if __hollow__ and __hollow__.intercepts(): return __hollow__.answer()"
GENERATOR_GUARD = """
if __hollow__ and __hollow__.intercepts():
    __answer__ = __hollow__.answer()
    if __answer__: yield __answer__
    return
"""
# Under these, code is importing or preparing, and what it leaves must be real.
PREPARING = {
    *("_call_with_frames_removed", "call_fixture_func", "doCleanups"),
    *("setUp", "tearDown", "asyncSetUp", "asyncTearDown"),
}
MAX_CALLS = 20_000  # beyond this, a test is spinning on a result that will never come
PLAIN_TYPES = (bool, int, float, str, bytes, list, tuple, dict, set, frozenset)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

_instrumented: set[str] = set()
_caches: set[Any] = set()


class Stuck(BaseException):
    """Stops a test that waits for what a stub will never do."""


class Function(NamedTuple):
    file: str
    line: int
    name: str
    is_nested: bool

    @classmethod
    def of(cls, frame: FrameType) -> Function:
        code = frame.f_code
        name = getattr(code, "co_qualname", code.co_name)
        return cls(code.co_filename, code.co_firstlineno, name, bool(code.co_flags & CO_NESTED))


class Call(NamedTuple):
    function: Function
    number: int  # among the test's calls to that function, from 1


class Stubs:
    """While `active`, calls return None, unless `answers` has something else for them."""

    def __init__(self, answers: dict[Call, object]) -> None:
        self.calls: Counter[Function] = Counter()
        self._answers = answers
        self._spared_threads: set[threading.Thread] = set()

    @contextmanager
    def active(self) -> Iterator[None]:
        # A fixture's server goes on to serve other tests.
        self._spared_threads = set(threading.enumerate()) - {threading.current_thread()}
        vars(builtins)["__hollow__"] = self
        try:
            yield
        finally:
            vars(builtins)["__hollow__"] = None
            _clear_caches()

    def intercepts(self) -> bool:
        is_spared = threading.current_thread() in self._spared_threads
        return not is_spared and _is_called_by_test(sys._getframe(1))

    def answer(self) -> object:
        frame = sys._getframe(1)
        function = Function.of(frame)
        self.calls[function] += 1
        if self.calls[function] > MAX_CALLS:
            raise Stuck
        _note_cache(frame)
        return self._answers.get(Call(function, self.calls[function]))


class Watch:
    """Records what some functions really give a test: "none", "empty" or "full", call by call."""

    def __init__(self, functions: list[Function]) -> None:
        self._functions = set(functions)
        self._results: dict[FrameType, str] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        threading.setprofile(self._see)
        sys.setprofile(self._see)
        try:
            yield
        finally:
            sys.setprofile(None)
            threading.setprofile(None)
            _clear_caches()

    def results(self) -> dict[Call, str]:
        """In the order of their returning."""
        counts: Counter[Function] = Counter()
        results = {}
        for frame, result in list(self._results.items()):
            function = Function.of(frame)
            counts[function] += 1
            results[Call(function, counts[function])] = result
        return results

    def _see(self, frame: FrameType, event: str, value: object) -> None:
        code = frame.f_code
        if event != "return" or code.co_filename not in _instrumented:
            return
        if Function.of(frame) not in self._functions or not _is_called_by_test(frame):
            return
        _note_cache(frame)
        if not code.co_flags & (CO_GENERATOR | CO_ASYNC_GENERATOR):
            self._results[frame] = _sort_of(value)
        elif self._results.get(frame) != "full":  # each yield counts as a return
            self._results[frame] = "empty" if value is None else "full"


def instrument(sources: frozenset[str]) -> None:
    """Guard these files from now on, in memory only."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if os.path.realpath(loader.path) not in sources:
            return usual(loader, name)
        _instrumented.add(loader.path)
        source = loader.get_data(loader.path)
        tree = ast.parse(source, loader.path)
        _add_guards(tree, may_yield=b"yield" in source)
        return compile(tree, loader.path, "exec", dont_inherit=True)

    vars(builtins)["__hollow__"] = None
    SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]


def _add_guards(node: ast.AST, may_yield: bool) -> None:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            _add_guards(child, may_yield)
    if isinstance(node, FUNCTIONS):
        guard = ast.parse(GENERATOR_GUARD if may_yield and _yields(node) else GUARD).body[0]
        for each in ast.walk(guard):
            ast.copy_location(each, node.body[0])
        node.body.insert(0 if ast.get_docstring(node, clean=False) is None else 1, guard)


def _yields(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    pending: list[ast.AST] = list(function.body)
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.Yield, ast.YieldFrom)):
            return True
        if not isinstance(node, (*FUNCTIONS, ast.Lambda)):
            pending.extend(ast.iter_child_nodes(node))
    return False


def _is_called_by_test(frame: FrameType) -> bool:
    caller = frame.f_back
    while caller and caller.f_code.co_name != "pytest_runtest_call":
        code = caller.f_code
        is_guarded = code.co_filename in _instrumented and not code.co_name.startswith("<")
        if is_guarded or code.co_name in PREPARING:
            return False
        caller = caller.f_back
    return True


def _note_cache(frame: FrameType) -> None:
    outer = frame.f_globals.get(frame.f_code.co_name)
    if hasattr(type(outer), "cache_clear"):
        _caches.add(outer)


def _clear_caches() -> None:
    """Or the next test would get this one's answer, without a call."""
    while _caches:
        _caches.pop().cache_clear()


def _sort_of(value: object) -> str:
    if value is None:
        return "none"
    # Asking any other object for its truth could run the project's code.
    is_empty = value is NotImplemented or (type(value) in PLAIN_TYPES and not value)
    return "empty" if is_empty else "full"
