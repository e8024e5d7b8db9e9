"""Whether what a file system tells of a file would show that it has been replaced."""

from __future__ import annotations

import contextlib
import email.utils
import time
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any

# Keys of `info`. A tag follows the content, and a time the last write.
_TAGS = ("ETag", "etag", "generation", "blob_id", "CRC", "sha", "hex")
_TIMES = ("mtime", "LastModified", "last_modified", "Last-Modified", "modify", "modificationTime")
# Pickles hold a digest of these, in this order.
_ALWAYS_IN_AN_IDENTITY = (
    *("size", "ETag", "etag", "generation", "blob_id", "CRC"),
    *("mtime", "LastModified", "last_modified", "Last-Modified", "created"),
)


def identity_in(info: Mapping[str, Any]) -> str:
    others = [key for key in (*_TAGS, *_TIMES) if key in info and key not in _ALWAYS_IN_AN_IDENTITY]
    return repr([str(info.get(key)) for key in (*_ALWAYS_IN_AN_IDENTITY, *others)])


def has_version(info: Mapping[str, Any]) -> bool:
    tags = (str(info[key]) for key in _TAGS if info.get(key) not in (None, ""))
    if any(not tag.startswith("W/") for tag in tags):  # A weak one may outlast a change.
        return True
    return any(_is_past(seconds_of(info.get(key))) for key in _TIMES)


def age_in(info: Mapping[str, Any]) -> float | None:
    """The seconds since the file was written, and two more for the store's clock."""
    stamps = (seconds_of(info.get(key)) for key in _TIMES)
    ages = [time.time() - stamp for stamp in stamps if stamp and _is_past(stamp)]
    return min(ages) + 2 if ages and min(ages) >= 0 else None


def _is_past(seconds: float | None) -> bool:
    """Whether no later write can get that stamp. One without a fraction was rounded down."""
    return bool(seconds and (seconds % 1 != 0 or seconds < time.time() - 2))


def seconds_of(stamp: object) -> float | None:
    if isinstance(stamp, int | float):
        return stamp / 1000 if stamp > 1e11 else stamp  # WebHDFS counts milliseconds.
    if isinstance(stamp, str):
        stamp = _date_of(stamp)
    if not isinstance(stamp, datetime):
        return None
    return (stamp if stamp.tzinfo else stamp.replace(tzinfo=timezone.utc)).timestamp()


def _date_of(text: str) -> datetime | None:
    """As HTTP, FTP or ISO 8601 spells it."""
    with contextlib.suppress(ValueError):
        return email.utils.parsedate_to_datetime(text)
    for form in ("%Y%m%d%H%M%S", "%Y%m%d%H%M%S.%f"):
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, form)
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(text.replace("Z", "+00:00"))
    return None
