"""More than ten cases. Of 11, the warm-up takes 0, 2, 5, 7 and 10."""

import json

import pytest

from loop_scripts import Tuning, advice

pytest_plugins = ["model_server"]

CORE = (0, 2, 5, 7, 10)
WEAKEST = (1, 3, 4)


def test_fifty_cases_over_ten_rounds_take_under_half_the_calls(repo, server):
    core = (0, 12, 24, 36, 49)
    tuning = Tuning(repo, server, 50, lambda v, case: 100 if v and case in core else 30 + 5 * v)
    result = tuning.run()
    assert (result.exit_code, repo.read("prompt.md")) == (1, "version 9\n")
    assert "Round: 10 of 10" in tuning.plan
    assert "[x] warm-up\n- [x] baseline\n- [x] sampling\n- [x] verify" in tuning.plan
    assert "Never tuned on (42 cases): 35.0 at the baseline, 75.0 now." in result.stdout
    assert len(server.calls) <= 10 * 50 * 2 / 2
    assert len({json.dumps(call.body) for call in server.calls}) == len(server.calls)


@pytest.mark.parametrize("scores", [[85] * 5, [75, 100, 100, 100, 100]])
def test_a_warm_up_that_fails_pauses(repo, server, scores):
    tuning = Tuning(repo, server, 11, lambda v, case: scores[CORE.index(case)] - 5 * max(4 - v, 0))
    result = tuning.run()
    assert (result.exit_code, repo.read("prompt.md")) == (1, "version 0\n")
    assert "Recalibrate case 1, case 3, case 6, case 8, case 11" in result.stdout
    assert "- Status: paused\n- Phase: warm-up\n- Round: 5 of 10" in tuning.plan


def test_a_case_that_falls_twice_running_keeps_the_warm_up_going(repo, server):
    falling, others = [100, 95, 90, 90], [60, 80, 95, 100]
    tuning = Tuning(repo, server, 11, lambda v, case: (others if case else falling)[v])
    assert tuning.run().exit_code == 0
    assert "Round 4, baseline" in tuning.plan


def overfitted(version, case):
    if case in CORE:
        return 100
    if case in WEAKEST:
        return 100 if version else 10
    return [90, 60, 100][version]


def test_a_regression_on_cases_never_tuned_on_is_rolled_back(repo, server):
    tuning = Tuning(repo, server, 11, overfitted)
    assert (tuning.run("--rounds=3").exit_code, repo.read("prompt.md")) == (1, "version 0\n")
    assert "-30.0 on those never tuned on" in tuning.plan


def test_a_regression_with_rounds_left_returns_to_sampling(repo, server):
    tuning = Tuning(repo, server, 11, overfitted)
    assert (tuning.run().exit_code, repo.read("prompt.md")) == (0, "version 2\n")
    assert server.calls_to("optimiser")[1].json("diagnosis")["focus"] == [
        "case 7",
        "case 9",
        "case 10",
    ]


def test_a_retrospective_can_end_the_sampling(repo, server):
    tuning = Tuning(repo, server, 11, lambda v, case: 100 if case in CORE else 50 + 5 * v)
    server.script["retrospective"] = advice(stop=True)
    assert (tuning.run().exit_code, repo.read("prompt.md")) == (1, "version 1\n")
    assert "Round 3, verify" in tuning.plan
