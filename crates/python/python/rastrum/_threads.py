"""How many threads a call uses, and what becomes of them in a fork."""

import os

from . import _rastrum
from ._arrays import whole_number

MAX_THREADS = 1024

# 0 stands for one thread on each core.
_default = 0


def set_threads(threads: int | None) -> None:
    """Sets the number of threads for every call that names none. None means one for each core.

    The number changes no byte of any output. With 1, only one thread works at a time, which suits a
    process that is one of many workers.
    """
    global _default
    _default = 0 if threads is None else count(threads)


def count(threads: int | None = None) -> int:
    return _default if threads is None else whole_number("threads", threads, MAX_THREADS)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_rastrum.before_fork,
        after_in_parent=_rastrum.after_fork_in_parent,
        after_in_child=_rastrum.after_fork_in_child,
    )
