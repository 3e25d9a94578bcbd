"""Histories in which one mistake is made and mended several times."""

import json
from textwrap import dedent

WORDS = ("alpha", "bravo", "delta", "kilo", "lima", "oscar")


def relapse(repo, wrong, right, *, times=2, message="Fix the missing piece", path="app/{}.py"):
    """Each time in a new file, in which NAME stands for a new word. Returns the fixing commits."""
    fixes = []
    for word in WORDS[:times]:
        file = path.format(word)
        repo.commit({file: dedent(wrong).replace("NAME", word)}, f"Add {word}")
        fixes.append(repo.commit({file: dedent(right).replace("NAME", word)}, message))
    return fixes


def report(repo, *options):
    result = repo.correct("audit", "--format", "json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def classes(repo, *options):
    return {each["id"]: each for each in report(repo, *options)["classes"]}


def cited(found):
    return [site["commit"] for incident in found["incidents"] for site in incident["sites"]]


def function(*lines, imports="", kind="def"):
    body = "".join(f"    {line}\n" for line in lines)
    return f"{imports}\n\n\n{kind} NAME(value, NAME_path):\n{body}"


BARE_GET = function("return requests.get(NAME_path)", imports="import requests")
TIMED_GET = function("return requests.get(NAME_path, timeout=5)", imports="import requests")
GET_ID = "requests-get-needs-timeout"
