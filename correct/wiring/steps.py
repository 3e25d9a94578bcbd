"""The commit hook, the CI step and the agent's hook, as changes to files."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

from correct import __version__
from correct.errors import CorrectError
from correct.git.changes import hooks_folder
from correct.git.snapshots import DiskSnapshot
from correct.scan.enforcement import CI_FILES, HOOK_ID, any_runs_scan, runs_scan
from correct.wiring.inserts import add_to_json, add_to_yaml, read_yaml, with_final_newline

DISTRIBUTION = "correct-lint"
PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
GITLAB_CONFIG = ".gitlab-ci.yml"
WORKFLOW = ".github/workflows/correct.yml"
AGENT_SETTINGS = ".claude/settings.json"
BEFORE_COMMIT = "correct scan --staged --quick"
AFTER_EDIT = "correct scan --after-edit"
TEMPLATES = Path(__file__).with_name("templates")
BOM = "\ufeff"


@dataclass
class Plan:
    root: Path
    files: dict[Path, bytes] = field(default_factory=dict)
    programs: set[Path] = field(default_factory=set)  # those of the files that must be executable
    left_to_do: list[str] = field(default_factory=list)

    def text(self, path: str | Path) -> str:
        file = self.root / path
        return file.read_bytes().decode(errors="surrogateescape") if file.exists() else ""

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        """`change` sees neither a byte order mark nor carriage returns. Both are put back."""
        if not (self.root / path).resolve().is_relative_to(self.root):
            raise CorrectError(f"{path} leads outside the repository. Remove the symlink.")
        old = self.text(path)
        try:
            new = change(old.removeprefix(BOM).replace("\r\n", "\n"))
        except (ValueError, RecursionError) as error:
            raise CorrectError(
                f"Mend {path} first, since it cannot be added to: {error}"
            ) from error
        new = new.replace("\n", "\r\n") if "\r\n" in old else new
        bom = BOM if old.startswith(BOM) else ""
        self.files[self.root / path] = (bom + new).encode(errors="surrogateescape")


def add_commit_hook(plan: Plan) -> None:
    """Through pre-commit where the project uses it, and else as git's own hook."""
    folder, is_private = hooks_folder(plan.root)
    hook = folder / "pre-commit"
    if (plan.root / PRE_COMMIT_CONFIG).exists():
        if not runs_scan(plan.text(PRE_COMMIT_CONFIG)):
            entry = _template("pre-commit.yaml", id=HOOK_ID)
            plan.edit(PRE_COMMIT_CONFIG, lambda text: add_to_yaml(text, "repos", entry))
        if "hook-impl" not in plan.text(hook):  # what pre-commit's own hook runs
            plan.left_to_do.append("Run `pre-commit install`, or no hook runs in this clone.")
    elif runs_scan(plan.text(hook)):
        return
    elif hook.exists() or not is_private or hook.is_symlink():
        plan.left_to_do.append(f"Make {hook} run `{BEFORE_COMMIT}`. It is not ours to write.")
    else:
        plan.files[hook] = f"#!/bin/sh\nexec {BEFORE_COMMIT}\n".encode()
        plan.programs.add(hook)


def add_ci_step(plan: Plan, snapshot: DiskSnapshot, requirement: str) -> None:
    if any_runs_scan(snapshot, CI_FILES):
        return
    install = json.dumps(f"pip install {shlex.quote(requirement)}")  # JSON is YAML too
    if GITLAB_CONFIG in snapshot:
        plan.edit(GITLAB_CONFIG, lambda text: _with_gitlab_job(text, install))
    elif (plan.root / WORKFLOW).exists():
        plan.left_to_do.append(f"Make {WORKFLOW} run `correct scan`. It does not.")
    else:
        plan.edit(WORKFLOW, lambda _: _template("github.yml", install=install))


def add_agent_hook(plan: Plan) -> None:
    if AFTER_EDIT not in plan.text(AGENT_SETTINGS):
        hook = {"type": "command", "command": AFTER_EDIT}
        entry = {"matcher": "Edit|MultiEdit|Write", "hooks": [hook]}
        plan.edit(AGENT_SETTINGS, lambda text: add_to_json(text, ("hooks", "PostToolUse"), entry))


def own_requirement() -> str:
    """What pip needs to install this very version elsewhere."""
    origin = json.loads(distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    if "vcs_info" in origin and not origin["url"].startswith("file:"):
        return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return f"{DISTRIBUTION}=={__version__}"


def _with_gitlab_job(text: str, install: str) -> str:
    jobs = read_yaml(text)
    if "correct" in jobs:
        raise ValueError("it has a job named `correct` that does not run `correct scan`")
    stages = jobs.get("stages") or ["test"]
    stage = next((each for each in ("lint", "test") if each in stages), stages[0])
    job = _template("gitlab.yml", install=install, stage=json.dumps(stage))
    return f"{with_final_newline(text)}\n{job}"


def _template(name: str, **values: str) -> str:
    text = (TEMPLATES / name).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"@{key}@", value)
    return text
