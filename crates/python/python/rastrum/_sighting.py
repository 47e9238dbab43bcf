"""What a frame shows of each object."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from . import _rastrum

_TILE = 64


@dataclass(frozen=True, slots=True)
class Sighting:
    """What a frame shows of the object with one ID, and what it would show of it alone.

    Boxes are (left, top, width, height) in pixels, as in COCO and BOP. The visible mask is `frame.ids == id`.

    Attributes:
        id: `Object.id`.
        area: The pixels of its full mask: all that lie in the picture, hidden or not.
        box: The box round those.
        visible_area: The pixels that no other object hides.
        visible_box: The box round those, or None if there are none.
    """

    id: int
    area: int
    box: tuple[int, ...]
    visible_area: int
    visible_box: tuple[int, ...] | None
    _size: tuple[int, int] = field(repr=False)
    _tiles: bytes = field(repr=False)

    @property
    def visible_share(self) -> float:
        """From 0 if it is wholly hidden, to 1."""
        return self.visible_area / self.area

    @property
    def mask(self) -> NDArray[np.bool_]:
        """(h, w): its full mask, as a new array."""
        width, height = self._size
        tiles = np.frombuffer(self._tiles, "<u8").reshape(-1, 2 + _TILE)
        columns, rows = (tiles[:, :2] // _TILE).T

        words = np.zeros((-(-height // _TILE), _TILE, -(-width // _TILE)), "<u8")
        words[rows, :, columns] = tiles[:, 2:]
        lines = words.reshape(-1, words.shape[-1])[:height].view(np.uint8)
        return np.unpackbits(lines, axis=1, count=width, bitorder="little").view(bool)


def sighting_of(native: _rastrum._Sighting, size: tuple[int, int]) -> Sighting:
    number, ((area, box), (visible_area, visible_box)), tiles = native
    visible = None if visible_box is None else tuple(visible_box)
    return Sighting(number, area, tuple(box or ()), visible_area, visible, size, tiles)
