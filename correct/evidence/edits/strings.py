"""A space added where two pieces of a message are joined."""

from collections.abc import Iterator

from correct.evidence.edits.pairing import Pairing
from correct.evidence.edits.revision import Revision, likeness
from correct.records.history import Edit
from correct.syntax.formatting import RUN_TOGETHER


def edits(revision: Revision, pairing: Pairing) -> Iterator[Edit]:
    for old in revision.old.touched("concatenated_string"):
        if old.find(**RUN_TOGETHER):
            for new in revision.new.touched("concatenated_string"):
                is_same = revision.are_near(old, new) and likeness(old.text(), new.text()) > 0.9
                if is_same and not new.find(**RUN_TOGETHER):
                    yield revision.edit("space", "", "", old, new)
