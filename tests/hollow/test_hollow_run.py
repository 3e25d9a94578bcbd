import ast
import json
import sys
from pathlib import Path

import pytest

import correct.hollow

APP = """
    import functools

    def total(items):
        "Adds up."
        return sum(items)

    def double(n):
        return 2 * n

    def find(name):
        return {"a": 1}.get(name)

    def is_valid(n):
        return n > 0

    def save(store, item):
        if item:
            store.append(item)

    def each(items):
        yield from items

    async def fetch():
        return 1

    @functools.cache
    def rate():
        return 3

    def exit_code():
        return 0

    class Version:
        def __eq__(self, other):
            return NotImplemented

    def name():
        return "notes"
"""
TESTS = """
    import asyncio, os, threading, unittest
    import pytest
    from app import *

    @pytest.fixture
    def three():
        return total([1, 2])

    def test_sound_crash():
        if exit_code() is None:
            os._exit(1)
        assert exit_code() == 0

    def test_sound_spin():
        while not double(1):
            pass
        assert double(1) == 2

    def test_sound_wait():
        done = threading.Event()
        if double(1):
            done.set()
        assert done.wait()

    def test_sound_value():
        assert total.__doc__ == "Adds up."
        assert total([1, 2]) == 3

    def test_sound_none():
        assert find("b") is None

    def test_sound_negative():
        assert not is_valid(double(-1))

    def test_sound_unequal():
        assert Version() != 1

    def test_sound_effect():
        store = []
        save(store, 1)
        assert store == [1]

    def test_sound_no_effect():
        store = []
        save(store, 0)
        assert store == []

    def test_sound_two_ways():
        assert total([2, 2]) == double(2)

    def test_sound_nothing_yielded():
        assert list(each([])) == []

    def test_sound_raises():
        with pytest.raises(TypeError):
            len(double(1))

    def test_sound_fixture(three):
        assert three == 3

    def test_sound_stray_write():
        if name() is None:
            open("None.txt", "w").close()
        assert name() == "notes"

    @pytest.mark.parametrize("key, wanted", [("a", 1), ("b", None)])
    def test_sound_in_one_case(key, wanted):
        assert find(key) == wanted

    def test_fails():
        assert total([]) == 1

    def test_hollow_cached():
        assert rate() != 4

    def test_hollow_cached_again():
        assert rate() != 5

    def test_hollow_with_itself(three):
        assert three == 3
        assert total([1, 2]) == total([2, 1])

    def test_hollow_lenient():
        got = double(total([1]))
        assert got is None or got > 0

    def test_hollow_loop():
        for item in each([1]):
            assert item > 0

    def test_hollow_async():
        assert asyncio.run(fetch()) != 2

    def test_hollow_static():
        assert True

    class Cases(unittest.TestCase):
        def setUp(self):
            self.three = total([1, 2]) + 0

        def test_hollow_method(self):
            self.assertNotEqual(double(self.three), 5)
"""
WEAK = "from app import *\ndef test_weak():\n    assert total([1]) != 2\n"


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # for speed
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


def test_only_tests_that_ignore_a_real_result_are_reported(repo):
    settings = "[pytest]\naddopts = -x -p xdist -n 2\n"
    repo.commit({"app.py": APP, "tests/test_app.py": TESTS, "pytest.ini": settings})
    result = repo.correct("hollow", "--run", "--format", "json")

    tests = {each["name"]: each for each in json.loads(result.stdout)["tests"]}
    names = [word.partition("(")[0] for word in TESTS.split() if word.startswith("test_hollow")]
    assert (result.exit_code, list(tests)) == (1, names)
    assert tests["test_hollow_cached"]["why"] == "It still passes when `rate` returns None."
    assert "`rate()`" in tests["test_hollow_cached"]["should"]
    assert "test_fails: assert 0 == 1" in result.stderr
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_what_only_a_run_finds_can_be_ratcheted(repo):
    repo.write({"app.py": APP, "test_app.py": WEAK})
    assert repo.correct("hollow", "--run", "--baseline").exit_code == 0
    repo.write({"test_app.py": WEAK.replace("weak", "new") + WEAK})
    result = repo.correct("hollow", "--run", "--pytest", f"{sys.executable} -m pytest")
    assert result.exit_code == 1
    assert ("test_new" in result.stdout, "test_weak" in result.stdout) == (True, False)


@pytest.mark.parametrize(
    ("text", "arguments", "said"),
    [
        (WEAK, ["--pytest", "no-such-pytest"], "`no-such-pytest` cannot be run"),
        (WEAK, ["--pytest", "'pytest"], "not a command line"),
        (f"import absent\n{WEAK}", [], "No module named 'absent'"),
        ("def test_a():\n    import absent\n", [], "No test passes"),
        (f"{WEAK}def test_b(absent):\n    assert absent\n", [], "fixture 'absent' not found"),
        ("import os\ndef test_a():\n    assert os.sep\n", [], "editable"),
    ],
)
def test_a_suite_that_cannot_be_run_exits_2(repo, text, arguments, said):
    repo.write({"app.py": APP, "test_app.py": text})
    result = repo.correct("hollow", "--run", *arguments)
    assert result.exit_code == 2
    assert said in result.stderr


def test_the_plugin_needs_only_pytest_and_an_old_python():
    imported = set()
    for file in Path(correct.hollow.__file__).with_name("plugin").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(), feature_version=(3, 8))):
            if isinstance(node, ast.Import):
                imported.update(each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"pytest"}
