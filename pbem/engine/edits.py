"""Set one value in a state, keeping the state valid."""

from typing import Any, TypeVar

from pydantic import ValidationError

from pbem.engine.codec import from_data, to_data
from pbem.engine.inputs import Edit
from pbem.engine.words import did_you_mean
from pbem.errors import Refused

StateT = TypeVar("StateT")


def edited(state: StateT, edit: Edit) -> StateT:
    if not edit.path:
        raise Refused("An edit needs the path of the value to change.")
    data = to_data(state)
    holder = data
    for depth in range(len(edit.path) - 1):
        holder = holder[_place(holder, edit.path, depth)]
    holder[_place(holder, edit.path, len(edit.path) - 1)] = edit.value
    try:
        return from_data(type(state), data)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise Refused(f"{'.'.join(edit.path)} cannot be {edit.value!r}: {reason}.") from None


def _place(holder: Any, path: tuple[str, ...], depth: int) -> str | int:
    """The key or index that this part of the path names. In a list, an entry's name or id will do."""
    part = path[depth]
    places: dict[str, str | int] = {}
    if isinstance(holder, dict):
        places = {key: key for key in holder}
    elif isinstance(holder, list):
        places = {str(index): index for index in range(len(holder))}
        for index, entry in enumerate(holder):
            if isinstance(entry, dict):
                places |= {str(entry[key]): index for key in ("name", "id") if key in entry}
    if part not in places:
        hint = did_you_mean(part, places)
        raise Refused(f"The state has nothing at {'.'.join(path[: depth + 1])}.{hint}")
    return places[part]
