import pytest

from gates import ADVICE, ALLOW, OLD, RULE, RULE_FILE, owe


def fixed(repo, code, replacement="app.clock.wait", path="a.py"):
    data = code if isinstance(code, bytes) else code.encode()
    repo.write({RULE_FILE: f'{RULE}replacement = "{replacement}"\n', path: data})
    repo.correct("scan", "--fix")
    result = (repo.root / path).read_bytes()
    return result if isinstance(code, bytes) else result.decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import time\ntime.sleep(1)\n", "from app.clock import wait\nwait(1)\n"),
        (
            '"""Doc."""\nimport time  # why\n\ntime.sleep(time.time())\n',
            '"""Doc."""\nimport time  # why\nfrom app.clock import wait\n\nwait(time.time())\n',
        ),
        (
            "from time import sleep as nap\nfrom app import clock\nf(nap)\n",
            "from app import clock\nf(clock.wait)\n",
        ),
        (
            "import time\ndef f(wait):\n    time.sleep(wait)\n",
            "import app.clock\ndef f(wait):\n    app.clock.wait(wait)\n",
        ),
        (
            "#!/usr/bin/python\ndef f():\n    import time\n    time.sleep(1)\n",
            "#!/usr/bin/python\nfrom app.clock import wait\n"
            "def f():\n    import time\n    wait(1)\n",
        ),
        (
            b"# coding: latin-1\r\nimport time\r\ntime.sleep('\xe9')\r\n",
            b"# coding: latin-1\r\nfrom app.clock import wait\r\nwait('\xe9')\r\n",
        ),
    ],
)
def test_a_replacement_brings_its_import(repo, before, after):
    assert fixed(repo, before) == after


@pytest.mark.parametrize(
    "code",
    [
        "import time\ndef f(wait, app):\n    time.sleep(wait)\n",
        "try:\n    from x import sleep\nexcept E:\n    from time import sleep\nsleep(1)\n",
        "import time\ntime.sleep = fake\n",
        f"import time\ntime.sleep(1)  {ALLOW}\n",
        "import time\r\ntime.sleep(1)\n",
    ],
)
def test_what_is_not_a_sure_drop_in_is_left_alone(repo, code):
    assert fixed(repo, code) == code


def test_the_replacement_is_not_made_to_call_itself(repo):
    assert fixed(repo, OLD, "clock.old", path="clock.py") == OLD


def test_known_debt_is_left_alone(gated):
    owe(gated, {"a.py": OLD})
    after = fixed(gated, OLD + "time.sleep(2)\n", "clock.wait")
    assert after == OLD.replace("time\n", "time\nimport clock\n") + "clock.wait(2)\n"


def test_a_pattern_fills_its_replacement(repo):
    rule = 'kind = "pattern"\nlanguage = "typescript"\npattern = "$A.log($$$B)"\n'
    repo.write({RULE_FILE: f'{rule}replacement = "$A.debug($$$B)"\n{ADVICE}'})
    repo.write({"a.ts": b"\n\nconsole.log(1,  '\xc3\xa9'); x.log()\n"})
    assert repo.correct("scan", "--fix").exit_code == 0
    assert repo.read("a.ts") == "\n\nconsole.debug(1,  'é'); x.debug()\n"


def test_a_variable_that_may_hold_a_stand_in_is_not_replaced(repo):
    code = "import time\ndef f(clock):\n    clock = clock or time\n    clock.sleep(1)\n"
    repo.write({RULE_FILE: RULE + 'replacement = "app.clock.wait"\n', "a.py": code})
    assert repo.correct("scan", "--fix").exit_code == 1
    assert repo.read("a.py") == code
