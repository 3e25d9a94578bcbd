"""An entry forgotten in a list, file or docs page that has to follow something else."""

import posixpath
from collections.abc import Hashable, Iterable, Sequence

from correct.classes.head import Head
from correct.classes.shapes.shape import Shape
from correct.classes.slips import Slip
from correct.rulebook.ids import slug


class Entry(Shape):
    name = "entry"
    stands_unchecked = True

    @staticmethod
    def keys(slip: Slip, head: Head) -> Iterable[Hashable]:
        if slip.subject == "__all__":
            return [("", slip.subject)]
        is_alive = slip.path in head.snapshot
        return [(slip.path, slip.subject)] if is_alive else []

    @property
    def id(self) -> str:
        return slug(self.key[1] or posixpath.basename(self.key[0]), "lacks-entry")

    def words(self, targets: Sequence[str]) -> tuple[str, str]:
        path, name = self.key
        where = " in ".join(f"`{each}`" for each in (name, path) if each)
        return f"An entry is left out of {where}.", f"Add it to {where} in the same change."
