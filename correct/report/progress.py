"""A progress bar on stderr, shown only where a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of the stage, the steps done and the steps in all, or 0 if unknown."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # A refreshing thread would not survive the fork of the workers safely.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Listing commits", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total or None, refresh=True
        )
