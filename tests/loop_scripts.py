"""Replies for the roles of the loops, for tests to script the server with."""

import json
import re
from itertools import count

ACCEPT = {"objections": []}


def judgement(holds, feedback="Too vague.", mistake="", quote=""):
    rulings = [{"number": n, "evidence": "", "holds": each} for n, each in enumerate(holds, 1)]
    return {"rulings": rulings, "feedback": feedback, "mistake": mistake, "quote": quote}


def rewrite(*texts, path="prompt.md"):
    return {
        "candidates": [
            {
                "cause": "",
                "summary": f"Try {n}.",
                "edits": [{"path": path, "find": "", "replace": t}],
            }
            for n, t in enumerate(texts)
        ]
    }


def advice(avoid=(), must_try=(), stop=False, learnings=()):
    return {
        "analysis": "",
        "avoid": avoid,
        "must_try": must_try,
        "stop": stop,
        "learnings": learnings,
    }


def defect(name, severity="moderate", **others):
    usual = {"location": "top", "quote": "", "problem": f"It has {name}.", "fix": "Mend it."}
    return {"id": name, "severity": severity, **usual, **others}


def findings(*defects):
    return {"findings": defects}


class Tuning:
    """A prompt that reads "version N", on which case C scores `score(N, C)`, in steps of 5."""

    def __init__(self, repo, server, cases, score):
        self.repo, self.server, self.score = repo, server, score
        rubric = [
            {"criterion": f"part {n}", "points": p} for n, p in enumerate((5, 10, 20, 25, 40))
        ]
        listed = [{"Input": f"question {n:02}", "Judge": rubric} for n in range(cases)]
        repo.write({"prompt.md": "version 0\n", "testcases.yaml": json.dumps({"cases": listed})})
        self._numbers = count(1)
        server.script.update(
            target=self.answer, judge=self.judge, optimiser=self.optimise, retrospective=advice()
        )
        server.script["change-reviewer"] = {"verdict": "PASS", "reason": ""}

    def run(self, *options):
        return self.repo.correct("iterate", "prompt.md", "--model=any", "--max-calls=999", *options)

    def answer(self, call):
        version = int(re.search(r"version (\d+)", call.system)[1])
        return f"{self.score(version, int(call.user.split()[-1]))} from {version}"

    def judge(self, call):
        first = call.data["output"].split()[0]
        left, holds = int(first) if first.isdigit() else 0, []
        for points in (40, 25, 20, 10, 5):
            holds.insert(0, left >= points)
            left -= points * holds[0]
        return judgement(holds)

    def optimise(self, call):
        wanted = call.json("limits")["candidates"]
        return rewrite(*(f"version {next(self._numbers)}\n" for _ in range(wanted)))

    @property
    def plan(self):
        return max(self.repo.root.glob("iterations/*/*/plan.md")).read_text()
