"""The proof of the test level: a test fails on the past mistake, and passes on its fix."""

import posixpath
import re
import shlex
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from correct.pipeline.fix.bench import Bench
from correct.records.mistake import MistakeClass
from correct.records.remedy import DeclinedError, Files, Remedy
from correct.records.rule import Rule
from correct.remedies.project import Project
from correct.remedies.relapse import relapses
from correct.syntax.assertions import hollow_tests

MAX_RELAPSES = 4
PYTEST = re.compile(r"(?:^|[;&|]\s*)((?:[^\s;&|]+ +)*?(?:\S*/)?pytest)(?=\s|$)")
# Old code that no longer fits today's fails in these ways, which prove nothing about the mistake.
WRONG_REASON = re.compile(r"(Import|ModuleNotFound|Syntax|Indentation|Name)Error\b")


def prove_test(mistake: MistakeClass, draft: Remedy, bench: Bench) -> Remedy:
    if not draft.tests or any(each.startswith("-") for each in draft.tests):
        raise DeclinedError("It names no test.")
    command = f"{_pytest(bench.verify_command())} -q {shlex.join(draft.tests)}"
    project = bench.project_with(draft.files)
    _refuse_hollow(draft.tests, project)
    outcomes = _outcomes(command, draft.files, bench)
    if any(tag in ("failure", "error") for _, tag, _ in outcomes):
        name, _, message = next(each for each in outcomes if each[1] in ("failure", "error"))
        raise DeclinedError(f"The test {name} fails on today's code ({message}).")
    why = "No past fix still stands in a form that can be undone, to see the test fail."
    for relapse in islice(relapses(mistake, project), MAX_RELAPSES):
        why = f"The test does not fail, for the right reason, with {relapse}."
        for name, tag, message in _outcomes(command, {**draft.files, **relapse.files}, bench):
            if tag == "failure" and not WRONG_REASON.match(message):
                proof = [f"{name} fails with {relapse}: {message}", "It passes on today's code."]
                proof += [bench.verify(draft.files)] if draft.files else []
                rule = Rule(
                    mistake.id, "command", mistake.mistake, mistake.instead, {"run": command}
                )
                return replace(draft, rule=rule, proof=tuple(proof))
    raise DeclinedError(why)


def _pytest(verify: str) -> str:
    """pytest as the verify command starts it, such as `uv run pytest`."""
    match = PYTEST.search(verify)
    if match is None:
        raise DeclinedError(
            "The --verify command does not run pytest, so a test cannot be singled out."
        )
    program, space, rest = match[1].partition(" ")
    name = posixpath.basename(program)
    # The rule is committed, so it should not hold a path of this machine if it can do without.
    return f"{name if shutil.which(name) == program else program}{space}{rest}"


def _refuse_hollow(tests: tuple[str, ...], project: Project) -> None:
    for path, _, name in (each.partition("::") for each in tests):
        for test, weakness in hollow_tests(project.module(path)):
            if test.name == name.rpartition("::")[2] or not name:
                raise DeclinedError(f"The test {test.name} is hollow: {weakness.why}")


def _outcomes(command: str, files: Files, bench: Bench) -> list[tuple[str, str, str]]:
    """The name, kind and message of each failure, error or skip."""
    with TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        result = bench.run(f"{command} --junitxml={shlex.quote(str(report))}", files)
        try:
            cases = list(ElementTree.parse(report).iter("testcase"))
        except (OSError, ElementTree.ParseError):
            cases = []
    if not cases:
        raise DeclinedError(f"pytest could not run the test ({result}).")
    return [
        (case.get("name", ""), each.tag, each.get("message", "").partition("\n")[0][:200])
        for case in cases
        for each in case
    ]
