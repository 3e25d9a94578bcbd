import pytest


@pytest.fixture(autouse=True)
def quick_tools(tmp_path_factory, monkeypatch):
    """The projects' own pytest and mypy start many times here."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("MYPY_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "mypy"))
