"""The engine's plain data as JSON, for our own requests and notifications."""

import dataclasses
import datetime as dt
from collections.abc import Mapping
from enum import Enum
from pathlib import PurePath

from stilltrue.lsp.folder import Folder
from stilltrue.text.document import Location


def plain(value: object, folder: Folder) -> object:
    """Field names stay as they are. A Location becomes LSP's `{uri, range}`, and a date ISO 8601."""
    if isinstance(value, Location):
        return folder.location(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, dt.date):
        return value.isoformat()
    if isinstance(value, PurePath):
        return str(value)
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name), folder) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict(), folder)
    if isinstance(value, Mapping):
        return {str(plain(key, folder)): plain(item, folder) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item, folder) for item in value]
    return value
