"""The pytest plugin of `correct hollow --run`.

It is copied out and loaded by the project's own pytest, so it must run on Python 3.8 and may
import only pytest, the standard library and its own modules.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from .stubs import instrument
from .trials import Trials

# Taken out of the environment, so that a pytest that a test starts is left alone.
SCRATCH = Path(os.environ.pop("CORRECT_HOLLOW"))
instrument(frozenset(json.loads((SCRATCH / "sources.json").read_bytes())))


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Iterator[None]:
    # pytest-cov would write its reports into the working tree, and fail on the low figure.
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Iterator[None]:
    """Undo the project's options that would spread, stop or record the run."""
    vars(config.option).update(numprocesses=0, maxfail=0, usepdb=False, reruns=0, xmlpath=None)
    config.option.continue_on_collection_errors = False
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    if session.testsfailed or session.config.option.collectonly:
        return None  # pytest's own loop reports that, and stops
    trials = Trials(session, SCRATCH)
    session.config.pluginmanager.register(trials)
    (SCRATCH / "verdicts.json").write_text(json.dumps(trials.verdicts()))
    return True
