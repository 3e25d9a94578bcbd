"""A rule's life, through the commands."""

import json

CLOCK = "import time\n\n\ndef wait(seconds):\n    time.sleep(seconds)\n"
NOTE = "use clock.wait, not legacy.nap"
RULE = "no-legacy-nap"


def napping(name, comment=""):
    return f"from app import legacy\n\n\ndef {name}():\n    legacy.nap(1){comment}\n"


def waiting(name):
    return f"from app import clock\n\n\ndef {name}():\n    clock.wait(1)\n"


def row(repo):
    lines = [line for line in repo.read("AGENTS.md").splitlines() if RULE in line]
    return [cell.strip() for cell in lines[0].split("|")[3:6]] if lines else None


def failing(repo, today="2027-01-01"):
    result = repo.correct("scan", "--format", "json", "--today", today)
    return [(each["rule"], each["path"]) for each in json.loads(result.stdout)["findings"]]


def test_noted_repeated_enforced_waived_lapsed_made_impossible_retired(repo):
    repo.commit(
        {
            "AGENTS.md": "# Guide\n\nBe kind.\n",
            "app/__init__.py": "",
            "app/clock.py": CLOCK,
            "app/legacy.py": "def nap(seconds): ...\n\n\ndef other(): ...\n",
            "app/old.py": napping("old"),
        }
    )

    repo.write({"app/poll.py": napping("poll")})
    noted = repo.correct("note", NOTE, "--path", "app/poll.py:5", "--fix")
    assert "repeat" not in noted.stdout
    assert row(repo) == ["nothing", "prose", "1"]
    repo.commit({"app/poll.py": waiting("poll")})

    repo.write({"app/sync.py": napping("sync")})
    again = repo.correct("note", "Don't call legacy.nap", "--path", "app/sync.py:5", "--fix")
    assert "repeat" in again.stdout
    assert row(repo) == ["`correct scan`", "lint", "2"]
    assert failing(repo) == [(RULE, "app/sync.py")]  # the old debt is excused, and this is not
    repo.commit({"app/sync.py": waiting("sync")})
    assert failing(repo) == []
    assert repo.correct("prove").exit_code == repo.correct("table", "--check").exit_code == 0

    waiver = f'  # correct: allow {RULE} reason="vendor limit" until=2027-06-01 by=dev'
    repo.commit({"app/vendor_api.py": napping("call", waiver)})
    assert failing(repo) == []
    assert failing(repo, "2027-06-02") == [(RULE, "app/vendor_api.py")]

    repo.commit({"app/vendor_api.py": waiting("call"), "app/old.py": waiting("old")})
    repo.correct("table", "--prune")
    assert row(repo), "having no findings is not a reason"

    repo.commit({"app/legacy.py": "def other(): ...\n"})
    assert "`app.legacy.nap` is gone" in repo.correct("table", "--prune").stdout
    assert row(repo) is None
    assert not [each for each in repo.root.glob(".correct/**/*") if RULE in each.name]
    assert repo.read("AGENTS.md").startswith("# Guide\n\n")
    assert repo.read("AGENTS.md").endswith("\n\nBe kind.\n")
    repo.commit()
    assert repo.correct("table", "--check").exit_code == repo.correct("scan").exit_code == 0
    assert RULE not in repo.correct("audit").stdout
