from collections.abc import Callable
from functools import cache


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Tells whether a repository path matches, with patterns written as in .gitignore."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return cache(GitIgnoreSpec.from_lines(each.removeprefix("./") for each in patterns).match_file)
