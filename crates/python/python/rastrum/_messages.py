"""Users' values in messages."""

import reprlib

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 200


def quoted(value: object) -> str:
    """`repr`, cut short."""
    return _BRIEF.repr(value)
