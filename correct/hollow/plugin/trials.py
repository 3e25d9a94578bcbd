"""The four passes over a suite. Each one takes only the tests that the last left in doubt."""

from __future__ import annotations

import inspect
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from time import monotonic
from typing import Any

import pytest

from .forks import run_forked
from .stubs import Call, Function, Stubs, Stuck, Watch

SLACK = 1.0  # seconds that a stubbed test may take beyond three times its plain run
GRACE = 20.0  # seconds more, before its process is given up


@dataclass
class Run:
    outcome: str = "passed"  # or "failed", "skipped", or "error" when setup broke
    seconds: float = 0.0
    problem: str = ""
    stubbed: list[Function] = field(default_factory=list)
    results: dict[Call, str] = field(default_factory=dict)


class Trials:
    def __init__(self, session: pytest.Session, scratch: Path) -> None:
        self._items = session.items
        self._scratch = scratch
        self._home = os.getcwd()
        self._plain: dict[pytest.Item, Run] = {}
        self._run = Run()
        self._probe: Stubs | Watch | None = None

    def verdicts(self) -> list[dict[str, Any]]:
        self._plain = self._pass(self._items, lambda item: None)
        # Hypothesis would spend long shrinking each failure, and then remember it.
        fit = [each for each in _passed(self._plain) if not _is_property(each)]
        stubbed = self._pass(fit, lambda item: Stubs({}))
        survivors = [each for each in _passed(stubbed) if stubbed[each].stubbed]
        watched = self._pass(survivors, lambda item: Watch(stubbed[item].stubbed))
        suspects = [each for each in _passed(watched) if _ignored(watched[each])]
        answers = {each: _other_answers(watched[each]) for each in suspects}
        doubtful = [each for each in suspects if answers[each]]
        retried = self._pass(doubtful, lambda item: Stubs(answers[item]))
        hollow = (set(suspects) - set(doubtful)).union(_passed(retried))
        return [
            {
                **_identity(item),
                "outcome": plain.outcome,
                "problem": plain.problem,
                "reaches_project": bool(item in stubbed and stubbed[item].stubbed),
                "ignored": _ignored(watched[item]) if item in hollow else [],
            }
            for item, plain in self._plain.items()
        ]

    def _pass(
        self, items: list[pytest.Item], probe_for: Callable[[pytest.Item], Stubs | Watch | None]
    ) -> dict[pytest.Item, Run]:
        def run(item: pytest.Item, following: pytest.Item | None) -> Run:
            self._run, self._probe = Run(), probe_for(item)
            if self._plain:  # pytest's account of a failure costs more than most tests do
                item.repr_failure = lambda *_, **__: "failed"  # type: ignore[method-assign]
            start = monotonic()
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            self._run.seconds = monotonic() - start
            if isinstance(self._probe, Stubs):
                self._run.stubbed = list(self._probe.calls)
            elif self._probe:
                self._run.results = self._probe.results()
            return self._run

        # Any test may be the one that has to set up the slowest shared fixture.
        slowest = max((each.seconds for each in self._plain.values()), default=None)
        runs = run_forked(items, run, lambda item: slowest and 10 * slowest + GRACE)
        return {
            item: each or Run("error", problem="it ended pytest") for item, each in runs.items()
        }

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        with ExitStack() as stack:
            if isinstance(self._probe, Stubs):
                stack.enter_context(self._elsewhere())
                stack.enter_context(_time_limit(3 * self._plain[item].seconds + SLACK))
            if self._probe:
                stack.enter_context(self._probe.active())
            yield

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "wasxfail") or (report.skipped and not hasattr(report, "context")):
            self._run.outcome = "skipped"
        elif report.failed and self._run.outcome == "passed":
            self._run.outcome = "error" if report.when == "setup" else "failed"
            lines = report.longreprtext.strip().splitlines()
            errors = [each[1:] for each in lines if each.startswith("E ")]
            self._run.problem = "".join(errors[:1] or lines[-1:]).strip()

    @contextmanager
    def _elsewhere(self) -> Iterator[None]:
        """A path that became None often means "here", which must not be the user's checkout."""
        start = os.getcwd()
        if start == self._home:
            os.chdir(mkdtemp(dir=self._scratch))
        try:
            yield
        finally:
            if start == self._home:
                os.chdir(start)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise Stuck

    usual = signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds, SLACK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)


def _passed(runs: dict[pytest.Item, Run]) -> list[pytest.Item]:
    return [item for item, run in runs.items() if run.outcome == "passed"]


def _ignored(run: Run) -> list[str]:
    """The functions whose real result the stubs took away."""
    names = (call.function.name for call, result in run.results.items() if result != "none")
    return [each for each in dict.fromkeys(names) if not each.endswith("__new__")]


def _other_answers(run: Run) -> dict[Call, object]:
    """Answers that fail a sound test which None satisfied by chance.

    A test that rightly expects nothing gets something. In `parse(text) == Tree(1)`, where None
    equalled None, each function gets an answer of its own. Only the last one keeps None.
    """
    answers: dict[Call, object] = {}
    own: dict[object, object] = {}
    for call, result in reversed(run.results.items()):
        name = call.function.name
        if name.endswith("__init__"):
            continue
        # A decorator's wrapper, a descriptor or an operator stands for many things.
        key = call if call.function.is_nested or name.endswith("__") else call.function
        if result != "full" or name.endswith("__new__"):
            answers[call] = own.setdefault((key, result), object())
        else:
            answers[call] = own.setdefault(key, object() if None in own.values() else None)
    return {call: answer for call, answer in answers.items() if answer is not None}


def _is_property(item: pytest.Item) -> bool:
    return hasattr(getattr(item, "obj", None), "is_hypothesis_test")


def _identity(item: pytest.Item) -> dict[str, str]:
    """Where a test is written, which for an inherited one is not where it was collected."""
    function = inspect.unwrap(getattr(item, "function", _identity))
    code = getattr(function, "__code__", None)
    return {
        "id": item.nodeid,
        "file": os.path.realpath(code.co_filename) if code else "",
        "name": getattr(function, "__qualname__", ""),
    }
