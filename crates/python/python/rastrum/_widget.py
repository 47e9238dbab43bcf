"""The viewer in a notebook. The page sends input, and the kernel answers with pictures."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _rastrum, _threads
from ._show import changed

try:
    import anywidget
    import traitlets
except ImportError as error:
    raise ImportError('a widget needs anywidget: pip install "rastrum[notebook]"') from error


class Widget(anywidget.AnyWidget):
    """A picture that turns with the mouse.

    Attributes:
        options: The keywords with which `render` draws the current view.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _picture = traitlets.Bytes().tag(sync=True)
    _size = traitlets.List(traitlets.Int()).tag(sync=True)

    def __init__(self, session: _rastrum.Session, options: Mapping[str, Any], threads: int | None) -> None:
        super().__init__(_size=session.size)
        self._session = session
        self._first_options = options
        self._threads = threads
        self.options: dict[str, Any] = {}

        self._advance([])
        self.on_msg(self._answer)

    def _advance(self, inputs: list[tuple[str, list[float]]]) -> float | None:
        self._picture, wait, changes = self._session.advance(inputs, _threads.count(self._threads))
        self.options = changed(self._first_options, changes)
        return wait

    def _answer(self, _widget: object, message: Mapping[str, Any], _buffers: object) -> None:
        wait = None
        try:
            wait = self._advance([(kind, numbers) for kind, *numbers in message["inputs"]])
        finally:
            # The page sends nothing more until it has its answer.
            self.send({"view": message["view"], "wait": wait})

    def __repr__(self) -> str:
        return "<rastrum viewer>"
