"""Looking at a scene."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _rastrum, _threads
from ._messages import quoted
from ._render import frame_keywords, reading
from ._scene import as_scene
from ._textures import is_image

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Options
    from ._scene import Source
    from ._widget import Widget

Changes = Sequence[tuple[str, str | None]]


def show(
    source: Source, /, *, widget: bool | None = None, threads: int | None = None, **options: Unpack[Options]
) -> Widget | None:
    """Shows a scene, as it is now, in a viewer where the mouse turns it.

    In a notebook this returns a widget. Anywhere else it opens a window, and returns when that is closed.

    Args:
        source: A `Scene`, or whatever `load` takes.
        widget: Whether to make a widget. Without it, that depends on whether a notebook runs the call.
        threads: The number of threads. See `set_threads`.
        **options: Those of `render`, which give the first picture.

    Raises:
        OSError: There is no display for a window.
        ImportError: A widget needs anywidget, which is not installed.
    """
    given = frame_keywords(options, "show()")
    scene = as_scene(source, reading(options, source), threads=threads)

    if _is_in_notebook() if widget is None else widget:
        from ._widget import Widget

        return Widget(_rastrum.Session(scene._native, given, _threads.count(threads)), options, threads)

    def tell(line: str, changes: Changes | None) -> None:
        print(line, flush=True)
        if changes is not None:
            print(render_call(changed(options, changes)), flush=True)

    _rastrum.show(scene._native, given, _threads.count(threads), tell)
    return None


def changed(options: Mapping[str, Any], changes: Changes) -> dict[str, Any]:
    """The keywords of a view, from those that the viewer started with."""
    merged = {**options, **dict(changes)}
    return {name: value for name, value in merged.items() if value is not None}


def render_call(options: Mapping[str, Any]) -> str:
    """The call that draws a view."""
    keywords = "".join(f", {name}={_as_code(value)}" for name, value in options.items())
    return f"rastrum.render(scene{keywords})"


def _as_code(value: object) -> str:
    """Only an image is cut short, since its pixels would fill the screen."""
    return quoted(value) if is_image(value) else repr(value)


def _is_in_notebook() -> bool:
    """IPython in a terminal has no kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
