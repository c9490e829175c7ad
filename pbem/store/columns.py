"""Column types that behave alike on SQLite and PostgreSQL."""

import json
import re
import zlib
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import DateTime, Dialect, LargeBinary, Text, TypeDecorator

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_compact = json.JSONEncoder(separators=(",", ":")).encode


class Moment(TypeDecorator[datetime]):
    """Stored as UTC without an offset, because SQLite would drop one without converting."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("A stored time needs a time zone.")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Words(TypeDecorator[str]):
    """Text from anywhere. PostgreSQL refuses NUL, and neither database takes half a surrogate pair."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if not value or (value.isascii() and "\0" not in value):
            return value
        return _UNSTORABLE.sub("\ufffd", value)


class Data(TypeDecorator[Any]):
    """JSON that keeps the order of its keys. Assign a new value to change it; changes in place go unseen."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else _compact(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        # Most of a seat's columns are empty, and all seats are read for each mail.
        return None if value is None else [] if value == "[]" else {} if value == "{}" else json.loads(value)


class PackedBytes(TypeDecorator[bytes]):
    """A message as it came, compressed."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.compress(value, 1)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.decompress(value)


_USUAL_WORDS = b"""\
You can amend your orders until
Your orders for turn are due by
No orders are needed from you for now. Any that you send count if they
arrive by , 20:00 (UTC).
To let the turn run early once everyone is ready, send
Your words
----------

Passed on to
What happened
-------------

What to expect
--------------

Orders on file
--------------

1.  #
Already on file
---------------

Other choices

#READY
    lets the turn run early

Ready orders
------------

Tap one, or reply with it without its #.

Fingerprint s (turn )

[/pbem]
[pbem]

: receipt for turn
==========================

Everything below is for your eyes only. Reply to answer it.

"""
"""Most mail is too short to compress well by itself. Stored text needs these very bytes, so never change them."""


class Packed(TypeDecorator[str]):
    """Long text, compressed: states and mail are most of a database."""

    impl = LargeBinary
    cache_ok = True

    def __init__(self, level: int = zlib.Z_DEFAULT_COMPRESSION) -> None:
        super().__init__()
        self.level = level

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        packer = zlib.compressobj(self.level, zdict=_USUAL_WORDS)
        return packer.compress(value.encode(errors="replace")) + packer.flush()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        unpacker = zlib.decompressobj(zdict=_USUAL_WORDS)
        text = unpacker.decompress(value)
        if not unpacker.eof:
            raise zlib.error("incomplete or truncated stream")
        return text.decode()
