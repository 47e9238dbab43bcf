"""From keywords to the command line's words, which the library alone parses and checks.

Python prints a float with enough digits to read it back exactly, so nothing is lost on the way.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from . import _rastrum
from ._arrays import numbers

Words = list[tuple[str, str]]

FLAGS = _rastrum.flags()
NAMES = frozenset(name for name, *_ in FLAGS)
_REPEATING = frozenset(name for name, *_, repeats in FLAGS if repeats)


def words(keywords: Mapping[str, object], known: Collection[str], taker: str) -> Words:
    result = []
    for name, value in keywords.items():
        if name not in known:
            import difflib

            hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, 1))
            raise TypeError(f"{taker} got an unexpected keyword argument {name!r}{hint}")
        if value is None:
            continue
        if name in _REPEATING:
            result += [(name, _WRITERS.get(name, text)(name, item)) for item in _items(value)]
        else:
            result.append((name, _WRITERS.get(name, text)(name, value)))
    return result


def text(name: str, value: Any, separator: str = ",") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, (int, float)):
        return str(value)
    if isinstance(value, (tuple, list)):
        return separator.join([text(name, item) for item in value])
    if hasattr(value, "tolist"):
        return text(name, value.tolist(), separator)
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    raise TypeError(f"{name} must be a string, a path, a number or numbers, not {type(value).__name__}")


def _items(value: object) -> Iterable[object]:
    """The values of a flag that repeats. One light may stand alone, as a string or as a tuple."""
    if not isinstance(value, (tuple, list)):
        return [value]
    has_kind = bool(value) and isinstance(value[0], str)
    is_one_light = has_kind and not all(isinstance(item, (str, os.PathLike)) for item in value)
    return [value] if is_one_light and ":" not in value[0] else value


def _pose(name: str, value: Any) -> str:
    return text(name, value if isinstance(value, str) else numbers(name, value, (4, 4), (3, 4), (16,), (12,)))


def _intrinsics(name: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    array = numbers(name, value, (3, 3), (4,))
    if array.ndim == 1:
        return text(name, array)
    (fx, skew, cx), (zero, fy, cy), last = array.tolist()
    if [skew, zero, *last] != [0, 0, 0, 0, 1]:
        raise ValueError(f"{name} must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], not {array.tolist()}")
    return text(name, (fx, fy, cx, cy))


_WRITERS: dict[str, Callable[[str, Any], str]] = {
    "size": lambda name, value: text(name, value, "x"),
    "light": lambda name, value: text(name, value, ":"),
    "pose": _pose,
    "intrinsics": _intrinsics,
}


def manual(names: Collection[str]) -> str:
    """The command line's help for these keywords, to end a docstring."""
    lines, last_heading = [], ""
    for name, heading, placeholder, description, _ in FLAGS:
        if name in names:
            if heading != last_heading:
                lines += ["", f"{heading}:"]
            last_heading = heading
            value = "True" if placeholder in ("", "on|off") else placeholder
            lines += [f"    {name}={value}", f"        {description.replace('--', '')}"]
    return "".join(f"\n    {line}" for line in lines)
