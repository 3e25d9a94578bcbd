import pytest

from gates import RULE, RULE_FILE


@pytest.fixture
def gated(repo):
    """A repository whose one rule bans time.sleep."""
    repo.commit({RULE_FILE: RULE})
    return repo
