"""From conversations to a rule that stops the mistake, with no model."""

import json
import re

import pytest

from conversations import PROJECT, save, sleepy

RULE = "no-time-sleep"


@pytest.fixture
def talks(repo):
    repo.commit(PROJECT)
    other = sleepy("app/retry.py", "we never call time.sleep here, there is clock.wait")
    return [save(sleepy(), repo.root, days_ago=9), save(other, repo.root, "two", kind="codex")]


def classes(repo, *options):
    return json.loads(repo.correct("audit", "--format", "json", *options).stdout)["classes"]


def assert_the_rule_stops_the_next_mistake(repo):
    repo.git("merge", "-q", "rules")
    assert [repo.correct(gate).exit_code for gate in ("prove", "scan")] == [0, 0]
    repo.write({"app/late.py": "import time\n\ntime.sleep(2)\n"})
    result = repo.correct("scan")
    assert result.exit_code == 1
    assert "clock.wait" in result.stdout


def test_the_same_correction_in_two_conversations_is_a_proven_class(repo, talks):
    assert classes(repo) == []
    assert classes(repo, "--transcripts", str(talks[0])) == []
    (found,) = classes(repo, "--transcripts")
    proof = found["proof"]
    assert (found["id"], proof["verdict"], proof["caught"]) == (RULE, "proven", 2)
    assert [each["source"] for each in found["incidents"]] == ["transcript", "transcript"]
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_named_class_lands_straight_from_the_conversations(repo, talks):
    assert repo.correct("fix", RULE, "--branch", "rules", "--transcripts").exit_code == 0
    for file in talks:
        file.unlink()
    assert_the_rule_stops_the_next_mistake(repo)


@pytest.mark.parametrize("options", [(), ("--top", "1")])
def test_nothing_from_a_conversation_is_committed_unless_its_class_is_named(repo, talks, options):
    before = repo.git("for-each-ref")
    result = repo.correct("fix", *options, "--transcripts")
    assert result.exit_code == 2
    assert "correct audit --transcripts" in result.stderr
    assert repo.git("for-each-ref") == before


def test_approved_corrections_land_as_a_rule_that_stops_the_next_one(repo, talks):
    for file in talks:
        shown = repo.correct("reflect", "--transcripts", str(file)).stdout
        repo.correct("reflect", "--apply", re.search(r"C-\w+", shown)[0])
        file.unlink()
    repo.commit()
    assert repo.correct("fix", RULE, "--branch", "rules").exit_code == 0
    assert_the_rule_stops_the_next_mistake(repo)
