"""From conversations to a rule that stops the mistake, with no model."""

import re

import pytest

from conversations import PROJECT, save, sleepy
from correct.evidence.transcripts import gather
from correct.pipeline.audit import AuditOptions, audit

RULE = "no-time-sleep"


@pytest.fixture
def talks(repo):
    repo.commit(PROJECT)
    other = sleepy("app/retry.py", "we never call time.sleep here, there is clock.wait")
    return [save(sleepy(), repo.root, days_ago=9), save(other, repo.root, "two", kind="codex")]


def test_the_same_correction_in_two_conversations_is_a_proven_class(repo, talks):
    assert audit(repo.root).classes == ()
    assert audit(repo.root, AuditOptions(extra=gather(repo.root, talks[0]) * 2)).classes == ()
    (found,) = audit(repo.root, AuditOptions(extra=gather(repo.root, None))).classes
    assert (found.id, found.proof.verdict, found.proof.caught) == (RULE, "proven", 2)
    assert [each.source for each in found.incidents] == ["transcript", "transcript"]
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_approved_corrections_land_as_a_rule_that_stops_the_next_one(repo, talks):
    for file in talks:
        shown = repo.correct("reflect", "--transcripts", str(file)).stdout
        repo.correct("reflect", "--apply", re.search(r"C-\w+", shown)[0])
        file.unlink()
    repo.commit()
    assert repo.correct("fix", RULE, "--branch", "rules").exit_code == 0
    repo.git("merge", "-q", "rules")
    assert [repo.correct(gate).exit_code for gate in ("prove", "scan")] == [0, 0]
    repo.write({"app/late.py": "import time\n\ntime.sleep(2)\n"})
    result = repo.correct("scan")
    assert result.exit_code == 1
    assert "clock.wait" in result.stdout
