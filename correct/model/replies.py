"""Turns a reply's text into a validated value."""

import json
import re
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

Text = Annotated[str, StringConstraints(pattern=r"\S")]  # a string that is not blank


class Reply(BaseModel):
    """The base of each role's schema. Strict: the string "true" is not a truth value."""

    model_config = ConfigDict(frozen=True, strict=True)


R = TypeVar("R", bound=BaseModel)


def parse_reply(text: str, schema: type[R]) -> R:
    """Raises ValueError, with a reason that the model can act on."""
    objects = _objects(text)
    if not objects:
        raise ValueError("it held no complete JSON object")
    try:
        return schema.model_validate_json(objects[-1])
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        raise ValueError(f"it did not fit the schema ({'; '.join(problems)})") from None


def _objects(text: str) -> list[str]:
    """The outermost JSON objects. Agents put a sentence or a code fence round the one they mean."""
    found: list[str] = []
    end = 0
    for start in (each.start() for each in re.finditer(r'\{\s*["}]', text)):
        if start < end:
            continue
        try:
            end = json.JSONDecoder().raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            return []  # a part of a broken reply, or a draft before it, is not the answer
        found.append(text[start:end])
    return found
