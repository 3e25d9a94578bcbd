import pytest

HELPERS = """
import asyncio


def wait(seconds): ...
def redact(url): ...
def describe(thing): ...
def traced(function): ...
async def flush_queue(queue): ...
def read_report(path): ...


class Command:
    needs_lock = True

    def run(self):
        return self.needs_lock
"""


@pytest.fixture
def app(repo):
    repo.commit({"app/__init__.py": "", "app/tools.py": HELPERS}, "Start")
    return repo
