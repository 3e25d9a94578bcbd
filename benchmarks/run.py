"""Times the commands on clones of real repositories, beside git and ast-grep.

    python benchmarks/run.py CLONE... [--copies 10]

The clones are not changed. `correct` must be on PATH, and so must `ast-grep` to be compared.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

BANNED = (
    "time.sleep time.time os.system os.popen os.getcwd os.chdir os.remove os.mkdir sys.exit "
    "pickle.loads json.loads tempfile.mktemp tempfile.mkdtemp subprocess.call subprocess.Popen "
    "shutil.rmtree random.seed warnings.warn copy.deepcopy datetime.datetime.utcnow"
)
IMPORTS = f"{shlex.quote(sys.executable)} -c 'import click, tomllib, ast_grep_py'"
ON_A_BRANCH_OF_FIX = (
    "scan",
    "baseline",
    "prove",
    "table --check",
    "table --audit",
    "hollow",
    "note 'use time.monotonic, not time.time'",
    "dismiss --force some-class --reason Timing",
    "init",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # of the largest process


def once(command: str, folder: Path) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(
        shlex.split(command), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        print(f"  `{command}` exited with {child.returncode}", file=sys.stderr)
    return Cost(time.perf_counter() - start, usage.ru_maxrss // 1024)


def timed(command: str, folder: Path, runs: int = 1, beside: Cost | None = None) -> Cost:
    costs = [once(command, folder) for _ in range(runs)]
    cost = Cost(statistics.median(each.seconds for each in costs), costs[0].megabytes)
    ratio = f"{cost.seconds / beside.seconds:7.2f}x" if beside else ""
    print(f"  {command[:58]:58} {cost.seconds:8.3f} s {cost.megabytes:5} MB {ratio}", flush=True)
    return cost


def git(folder: Path, *arguments: str) -> str:
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)


def time_history(clone: Path) -> None:
    """The first audit is beside `git log`, and the second beside the first."""
    log = timed("git log --no-merges -p -M", clone)
    first = timed("correct audit --rev HEAD~1", clone, beside=log)
    timed("correct audit", clone, beside=first)
    git(clone, "config", "user.name", "benchmark")
    git(clone, "config", "user.email", "benchmark@example.com")
    timed("correct fix --top 3 --branch timed", clone)
    if git(clone, "branch", "--list", "timed"):
        git(clone, "switch", "--quiet", "timed")
    for command in ON_A_BRANCH_OF_FIX:
        timed(f"correct {command}", clone)


def time_scan(tree: Path) -> None:
    """Twenty bans, beside ast-grep on the same calls, and three files beside Python's imports."""
    shutil.rmtree(tree / ".correct", ignore_errors=True)
    rules = tree / ".correct/rules"
    rules.mkdir(parents=True)
    peer_rules = []
    for name in BANNED.split():
        rule = f'kind = "use"\nname = "{name}"\nsays = "Banned."\ninstead = "Do without."\n'
        (rules / f"no-{name}.toml").write_text(rule, encoding="utf-8")
        peer_rule = {"id": name, "language": "python", "rule": {"pattern": f"{name}($$$)"}}
        peer_rules.append(json.dumps(peer_rule))
    (tree / ".git/peer.yml").write_text("\n---\n".join(peer_rules), encoding="utf-8")
    peer = None
    if shutil.which("ast-grep"):
        peer = timed("ast-grep scan -r .git/peer.yml --json=compact .", tree, 3)
    timed("correct scan --format json --no-cache", tree, 3, peer)
    timed("correct scan --format json", tree, 3, peer)
    files = git(tree, "ls-files", "*.py").split("\n")[:-1]
    three = shlex.join(files[len(files) // 4 :: len(files) // 4 + 1])
    timed(f"correct scan --quick {three}", tree, 21, timed(IMPORTS, tree, 21))


def multiplied(clone: Path, copies: int) -> Path:
    tree = clone.with_name("copies")
    for number in range(copies):
        skipped = shutil.ignore_patterns(".git", ".correct")
        shutil.copytree(clone, tree / f"copy{number}", True, skipped, os.link)
    git(tree, "init", "--quiet")
    git(tree, "add", "--all")
    return tree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--copies", type=int, help="also scan this many copies of each tree")
    arguments = parser.parse_args()
    for original in arguments.clones:
        with TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
            clone = Path(scratch, "clone")
            git(Path(), "clone", "--quiet", "--shared", str(original), str(clone))
            print(f"{original.name}, {git(clone, 'rev-list', '--count', 'HEAD').strip()} commits")
            time_history(clone)
            time_scan(clone)
            if arguments.copies:
                print(f"{original.name}, {arguments.copies} copies")
                time_scan(multiplied(clone, arguments.copies))


if __name__ == "__main__":
    main()
