# ruff: noqa: E501
import pytest

from gates import judged, places

# In each case, the lines that end in `#!` use time.sleep.
CASES = {
    "module alias": "clock = None\nimport time as clock\nclock.sleep(1) #!",
    "name alias": "from time import sleep as nap\nnap(1) #!",
    "assigned alias": "import time\nnap = time.sleep #!\nnap(1) #!",
    "assigned module": "import time\nclock = time\nclock.sleep(1) #!",
    "unpacked module": "import time\na, b = time, c\na.sleep(1) #!\nb.sleep(1)",
    "chained module": "import time\na = b = time\na.sleep(1) #!",
    "chosen module": "import time\na = b if c else time\na.sleep(1) #!\n(b if time else c).sleep(1)",
    "fallback module": "import time\ndef f(a):\n    a = a or time\n    a.sleep(1) #!",
    "getattr": "import time\ngetattr(time, 'sleep', None) #!\ngetattr(x, 'sleep')\ngetattr(time, sleep)",
    "loaded by name": "t = importlib.import_module('time')\nt.sleep(1) #!\n__import__('time').sleep(1) #!",
    "walrus": "import time\nif (clock := time):\n    clock.sleep(1) #!",
    "star": "from time import *\nsleep(1) #!",
    "other star": "from asyncio import *\nimport time\nsleep(1)",
    "try import": "try:\n    from x import sleep\nexcept ImportError:\n    from time import sleep\nsleep(1) #!",
    "try fallback": "try:\n    import time\nexcept ImportError:\n    time = None\ndef f():\n    time.sleep(1) #!",
    "other arm": "if a:\n    from time import sleep\nelse:\n    from x import sleep\n    sleep(1)",
    "reimported": "from time import sleep\nsleep(1) #!\nfrom asyncio import sleep\nsleep(1)",
    "redefined": "from time import sleep\ndef f():\n    sleep(1)\ndef sleep(n): ...",
    "reused later": "import time\ndef f():\n    time.sleep(1) #!\nf()\ntime = 5",
    "imported later": "def f():\n    time.sleep(1) #!\nimport time",
    "imported in a loop": "for x in y:\n    if x: nap(1) #!\n    from time import sleep as nap",
    "local import": "def f():\n    from time import sleep\n    sleep(1) #!\ndef g():\n    sleep(1)",
    "parameter": "import time\ndef f(time):\n    time.sleep(1)\ndef g():\n    time.sleep(1) #!",
    "star parameters": "import time\ndef f(*time): time.sleep\ndef g(**time: int): time.sleep",
    "default": "from time import sleep\ndef f(sleep=sleep): #!\n    sleep(1)",
    "own default": "from time import sleep\ndef sleep(old=sleep): ... #!",
    "lambda": "import time\nf = lambda time: time.sleep(1)\ng = lambda: time.sleep(1) #!",
    "local": "import time\ndef f():\n    time = g()\n    time.sleep(1)",
    "closure": "import time\ndef f(time):\n    def g():\n        time.sleep(1)",
    "global": "import time\ndef f(time):\n    def g():\n        global time\n        time.sleep(1) #!",
    "global import": "def f():\n    global time\n    import time\ndef g():\n    time.sleep(1) #!",
    "nonlocal": "from time import sleep\ndef f(sleep):\n    def g():\n        nonlocal sleep\n        sleep(1)",
    "class attribute": "import time\nclass A:\n    time = 1\n    def f(self):\n        time.sleep(1) #!",
    "method": "from time import sleep\nclass A:\n    def sleep(self):\n        sleep(1) #!\n        self.sleep()",
    "class body": "import time\nclass A:\n    time = Clock()\n    time.sleep(1)",
    "annotation": "import time\nclass A:\n    time: float\n    wait = time.sleep #!",
    "comprehension": "import time\n[time.sleep(1) for time in x]\ntime.sleep(1) #!",
    "first iterable": "import time\n[time for time in f(time.sleep)] #!",
    "for": "import time\ndef f():\n    for _, time in x:\n        time.sleep(1)",
    "with": "import time\ndef f():\n    with x as (y, time):\n        time.sleep(1)",
    "except": "import time\ndef f():\n    try: g()\n    except E as time:\n        time.sleep(1)",
    "capture": "import time\nmatch x:\n    case [time]:\n        time.sleep(1)",
    "value pattern": "import time\nmatch x:\n    case time.sleep: #!\n        pass",
    "keyword": "from time import sleep\nf(sleep=1)",
    "receiver": "import time\nself.time.sleep(1)\ntime().sleep(1)",
    "text": "import time\n'''time.sleep(1)'''  # time.sleep(1)",
    "f-string": "import time\nf'{time.sleep(1)}' #!",
    "split": "import time\n(time #!\n  .sleep(1))",
    "splat": "import time\nx = [*time.sleep(1)] #!\nprint(a, *time.sleep(1)) #!",
    "relative": "from . import time\ntime.sleep(1)",
    "newer syntax": "import time\ndef f[T](x: T):\n    time.sleep(1) #!",
    "python 2": "import time\nprint 'x'\ntime.sleep(1) #!",
    "alias cycle": "import time\ndef f():\n    a = b\n    b = a\n    a.sleep(1)",
}


@pytest.mark.parametrize("code", CASES.values(), ids=CASES)
def test_a_name_is_resolved_as_python_would(code):
    marked = [f"app/a.py:{n}" for n, line in enumerate(code.split("\n"), 1) if line.endswith("#!")]
    assert places({"app/a.py": code}, "use", name="time.sleep") == marked


def test_a_builtin_survives_an_import_that_may_not_run():
    code = "if PY2:\n    from io import open\nopen(f)\ndef g(open):\n    open(f)\n"
    assert places({"a.py": code}, "use", name="open") == ["a.py:3"]


def test_a_neighbour_is_not_the_standard_library():
    assert places({"a.py": "from .time import sleep\nsleep(1)"}, "use", name="time.sleep") == []


def test_a_star_import_uses_a_banned_module():
    assert places({"a.py": "from pickle import *\nloads(x)"}, "use", name="pickle") == ["a.py:1"]


def test_brackets_do_not_hide_a_call():
    assert places({"a.py": "(open)(f)"}, "use", name="open", requires="encoding") == ["a.py:1"]


def test_a_demand_follows_an_alias():
    code = "import subprocess\ngo = subprocess.run\ngo(c)\ngo(c, check=True)\n"
    assert places({"a.py": code}, "use", name="subprocess.run", requires="check") == ["a.py:3"]


@pytest.mark.parametrize(
    ("packages", "path", "statement"),
    [
        (["src/shop"], "src/shop/api/cart.py", "from ..db import raw"),
        ([], "src/shop/api/cart.py", "from ..db import raw"),
        ([], "services/a/src/shop/cart.py", "from .db import raw"),
        (["backend/shop"], "backend/shop/__init__.py", "from .db import raw"),
        (["shop", "shop/plain/inner"], "shop/plain/inner/a.py", "from ...db import raw"),
        (["shop/api"], "shop/api/cart.py", "from ..db import raw"),
        (["shop/db"], "shop/db/other.py", "from . import raw"),
    ],
)
@pytest.mark.parametrize("name", ["shop.db.raw", "shop.db"])
def test_relative_imports_in_each_layout(packages, path, statement, name):
    files = {f"{each}/__init__.py": "" for each in packages} | {path: f"{statement}\nraw()\n"}
    assert places(files, "use", name=name) == [f"{path}:2"]
    assert places(files, "imports", forbid="shop.db") == [f"{path}:1"]


@pytest.mark.parametrize(
    "data",
    [
        b'# coding: latin-1\nimport time\ns = "\xf1"; time.sleep(1)\n',
        '# coding: latin-1\nimport time\ns = "\xf1"; time.sleep(1)\n'.encode(),
        b'# coding: nonsense\nimport time\ns = "\xf1"; time.sleep(1)\n',
        b'\xef\xbb\xbfimport time\r\n\r\ns = "\xc3\xb1"; time.sleep(1)\r\n',
        b'import time\r\rs = "n"; time.sleep(1)\r',
        'import time\n\x0c\ns = "\U0001f600"; time.sleep(1)'.encode(),
        'import time\n\ns = "n"; time.sleep(1)\n'.encode("utf-16"),
    ],
)
def test_any_way_of_saving_gives_the_same_place(data):
    (finding,) = judged({"a.py": data}, "use", name="time.sleep").findings
    assert (finding.line, finding.column, finding.end_column) == (3, 10, 20)


def test_scripts_are_known_by_their_shebang():
    code = "import time\ntime.sleep(1)\n"
    files = {
        "bin/run": f"#!/usr/bin/env python3\n{code}",
        "bin/sh": f"#!/bin/sh\n{code}",
        "NOTES": code,
    }
    assert places(files | {"A.PY": code}, "use", name="time.sleep") == ["A.PY:2", "bin/run:3"]


@pytest.mark.parametrize(
    "code",
    [
        "import time\nx = (1 +\ndef f():\n    time.sleep(1\n",
        'import time\nx = """never closed\ntime.sleep(1)\n',
        "from time import (sleep as nap\nnap(1)\n",
        "import time\n<<<<<<< HEAD\ntime.sleep(1)\n=======\npass\n>>>>>>> other\n",
        "import time\ndef f(:\n    time.sleep(1)\n",
        "import time\ntime.sleep(1)" + ".b()" * 2000,
        "import time\n\0time.sleep(1)\n",
    ],
    ids=lambda code: code[12:32],
)
def test_broken_code_around_the_name_never_passes(code):
    result = judged({"a.py": code}, "use", name="time.sleep")
    assert result.unchecked or result.findings


def test_broken_code_elsewhere_is_no_obstacle():
    files = {"a.py": "def ) (\n", "b.py": "import time\ntime.sleep(1)\nx = = 1\n"}
    assert places(files, "use", name="time.sleep") == ["b.py:2"]
