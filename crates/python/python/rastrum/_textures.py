"""Textures from arrays and images."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _rastrum, _threads

if TYPE_CHECKING:
    from numpy.typing import NDArray


def texture_of(name: str, pixels: NDArray[Any], *, is_srgb: bool) -> _rastrum.Texture:
    """Takes what `_arrays.pixels` or `_arrays.radiance` gives."""
    height, width = pixels.shape[:2]
    try:
        return _rastrum.Texture(pixels.tobytes(), (width, height), is_srgb, _threads.count())
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def is_image(value: object) -> bool:
    """Whether it is a PIL image, or an array with rows."""
    return hasattr(value, "getbands") or len(getattr(value, "shape", ())) >= 2
