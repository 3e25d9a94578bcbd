"""Runs a shell command under a time limit, and leaves none of its processes behind."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile


def run_shell(
    command: str, folder: Path, environment: Mapping[str, str], seconds: float
) -> tuple[int, str]:
    """Its status and all its output. Raises `subprocess.TimeoutExpired`."""
    with TemporaryFile() as log:  # a pipe would stay open for as long as any child lives
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = process.wait(seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(0)
        return status, log.read().decode(errors="replace")
