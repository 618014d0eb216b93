"""Python's values as JSON text, and back."""

import dataclasses
import enum
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def _plain(value: Any) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        # A set's own order changes from run to run, which a replay would notice.
        return sorted(value, key=dumps)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


_strict = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain)


def dumps(value: object) -> str:
    try:
        return _strict.encode(value)
    except ValueError:
        # JSON has no infinity or NaN. They become null, as they do from Rust.
        lenient = json.dumps(value, default=_plain)
        return _strict.encode(json.loads(lenient, parse_constant=lambda _: None))


def listed(items: Iterable[T]) -> list[T]:
    """`list` alone would take a string for its letters, and a dict for its keys."""
    if isinstance(items, str | Mapping):
        raise TypeError(f"a list is wanted, and not the {type(items).__name__} {items!r}")
    return list(items)


def build(shape: type[T], fields: Mapping[str, Any]) -> T:
    """Makes a dataclass from an object whose keys are in snake_case or camelCase."""
    given = {key.lower().replace("_", ""): value for key, value in fields.items()}
    names = {name: name.replace("_", "") for name in vars(shape)["__dataclass_fields__"]}
    return shape(**{name: given[key] for name, key in names.items() if key in given})
