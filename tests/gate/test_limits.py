import pytest

from gates import ADVICE, judged, places, refusal


@pytest.mark.parametrize(
    ("code", "kind", "options", "cause"),
    [
        (
            "# sleep\n\n" * 3000 + "import time\n" + "#\n" * 5001,
            "use",
            {"name": "time.sleep"},
            "in a row",
        ),
        ("import time\n" + "time.sleep(1);" * 1001, "use", {"name": "time.sleep"}, "1,000 uses"),
        ("bad " * 1001, "text", {"matches": "bad"}, "1,000 findings"),
    ],
    ids=["comments", "uses", "findings"],
)
def test_what_would_take_minutes_is_refused(code, kind, options, cause):
    [unchecked] = judged({"a.py": code}, kind, **options).unchecked
    assert cause in unchecked.reason


def test_as_much_spread_over_a_file_is_judged():
    code = "import time\n" + "# a\n# b\n# c\ntime.sleep(1)\n" * 2000
    assert len(places({"a.py": code}, "use", name="time.sleep")) == 2000


def test_a_command_that_hangs_is_stopped_and_does_not_pass(repo):
    rule = f'kind = "command"\nrun = "sleep 600 & sleep 600"\n{ADVICE}timeout = '
    repo.commit({".correct/rules/slow.toml": f"{rule}1\n"})
    assert "ran for over 1 s" in refusal(repo, "scan")
    repo.write({".correct/rules/slow.toml": f"{rule}0\n"})
    assert "in seconds" in refusal(repo, "scan")
