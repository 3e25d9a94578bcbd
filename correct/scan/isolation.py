"""Runs work that may crash the interpreter, as libcst does on deeply nested code."""

import faulthandler
from collections.abc import Callable
from multiprocessing import get_context
from typing import TypeVar

T = TypeVar("T")


class CrashError(Exception):
    pass


def isolated(job: Callable[[], T]) -> T:
    """The job's result, from a forked process."""
    context = get_context("fork")
    reader, writer = context.Pipe(duplex=False)

    def work() -> None:
        faulthandler.disable()
        writer.send(job())

    child = context.Process(target=work)
    with reader:
        with writer:
            child.start()
        try:
            result: T = reader.recv()
        except EOFError as error:
            raise CrashError from error
        finally:
            child.kill()
            child.join()
    return result
