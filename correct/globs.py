import re
from collections.abc import Callable
from functools import cache

from correct.errors import CorrectError


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Tells whether a repository path matches, with patterns written as in .gitignore."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", each) for each in patterns)
    except (ValueError, re.error) as error:
        raise CorrectError(
            f"Write paths as in .gitignore. {list(patterns)} will not do: {error}"
        ) from error
    return cache(spec.match_file)
