"""The back end of `--model-command CMD`: a program that reads a prompt and prints a reply."""

import atexit
import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from correct.model.backend import BusyError, ModelError, Request, Response

MAX_REPLY_BYTES = 2_000_000


class CommandBackend:
    def __init__(self, command: str, timeout: float) -> None:
        self.name = command
        self._arguments = _arguments(command)
        self._timeout = timeout

    def send(self, request: Request) -> Response:
        # Files, not pipes: a process that the program leaves behind would hold a pipe open.
        with TemporaryFile() as prompt, TemporaryFile() as reply, TemporaryFile() as errors:
            prompt.write(f"{request.system}\n\n{request.user}\n".lstrip().encode())
            prompt.seek(0)
            status = self._run(prompt, reply, errors)
            if status:
                said = (_read(errors) or _read(reply)).strip()[-300:]
                raise BusyError(f"The model command exited with {status}: {said!r}", tries=2)
            if reply.seek(0, os.SEEK_END) > MAX_REPLY_BYTES:
                return Response("", f"the reply was longer than {MAX_REPLY_BYTES:,} bytes")
            return Response(_read(reply))

    def _run(self, prompt: IO[bytes], reply: IO[bytes], errors: IO[bytes]) -> int:
        with TemporaryDirectory(prefix="correct-model-", ignore_cleanup_errors=True) as folder:
            # These variables would lead the program back to the checkout.
            kept = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "OLDPWD"))}
            child = subprocess.Popen(
                self._arguments,
                stdin=prompt,
                stdout=reply,
                stderr=errors,
                cwd=folder,
                env=kept | {"PWD": folder},
                start_new_session=True,
            )
            # In a session of its own it does not get the terminal's Ctrl-C.
            end = atexit.register(partial(_end_group, child))
            try:
                return child.wait(self._timeout)
            except subprocess.TimeoutExpired:
                raise BusyError(
                    f"The model command gave no reply in {self._timeout:g} s. Make sure that it "
                    "reads its prompt from stdin and then exits, or raise --model-timeout.",
                    tries=2,
                    wait=0,
                ) from None
            finally:
                end()
                atexit.unregister(end)


def _arguments(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise ModelError(f"Cannot read the model command: {error}. Check its quotes.") from error
    program = shutil.which(os.path.expanduser(words[0])) if words else None
    if not program:
        raise ModelError(f"The model command {command!r} names no program that can be run.")
    # It runs elsewhere, where a relative path would lead nowhere.
    rest = (os.path.abspath(w) if w.startswith(("./", "../")) else w for w in words[1:])
    return [os.path.abspath(program), *rest]


def _end_group(child: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_REPLY_BYTES).decode("utf-8-sig", "replace")
