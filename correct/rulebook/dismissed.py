"""dismissed.toml: the classes that are never to be proposed again, each with its reason."""

from correct.fields import Fields, read_toml
from correct.git.snapshots import Snapshot
from correct.settings import Settings

HEADER = "# Classes that `correct` will not propose. Delete an entry to see its class again.\n"


def dismissed_path(settings: Settings) -> str:
    return settings.path("dismissed.toml")


def load_dismissed(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    """The reason for each dismissed class, by its id."""
    path = dismissed_path(settings)
    return _reasons(snapshot.read(path), path) if path in snapshot else {}


def with_dismissal(data: bytes, path: str, class_id: str, reason: str) -> bytes:
    """The file's content with one more entry, or a new reason. Its comments and layout stay."""
    import tomlkit

    _reasons(data, path)  # a broken file is refused, not overwritten
    document = tomlkit.parse(data.decode("utf-8-sig").replace("\r\n", "\n") or HEADER)
    key = next((each for each in document if _id_of(each) == class_id), class_id)
    document[key] = reason
    return tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()


def _reasons(data: bytes, path: str) -> dict[str, str]:
    table = read_toml(data, path)
    fields = Fields(table, f'{path}, where each line is class-id = "reason"', table)
    return {_id_of(key): fields.need(key, str) for key in table}


def _id_of(key: str) -> str:
    return key.strip().lower()
