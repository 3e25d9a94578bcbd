"""Real git repositories for tests, and a way to run `correct` in them."""

import os
import subprocess
from contextlib import chdir
from datetime import date, timedelta
from textwrap import dedent

from click.testing import CliRunner

from correct.cli import main


class Repo:
    def __init__(self, root):
        self.root = root
        self.day = date(2024, 1, 1)

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main")
        return repo

    def git(self, *arguments, env=None):
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            elif isinstance(content, bytes):
                file.write_bytes(content)
            else:
                file.write_text(dedent(content).removeprefix("\n"), encoding="utf-8")

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def commit(self, files=None, message="Change things", *, author="dev", days_later=30):
        self.write(files or {})
        self.day += timedelta(days=days_later)
        when = f"{self.day}T12:00:00Z"
        self.git("add", "-A")
        self.git(
            *("commit", "-q", "--allow-empty", "-m", message),
            f"--author={author} <{author}@example.com>",
            env={"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when},
        )
        return self.git("rev-parse", "HEAD")

    def correct(self, *arguments, stdin=None):
        """Runs in this process, for speed. The result has exit_code, stdout and stderr."""
        with chdir(self.root):
            return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
