"""From arguments of any usual type and memory order to what the native code takes."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _rastrum
from ._read_only import read_only

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    # A string stands for any length.
    Shape = tuple[int | str, ...]


# A channel's copies on the way to a texture, and its share of the mip levels.
_BYTES_PER_NARROW_CHANNEL = 6
_BYTES_PER_WIDE_CHANNEL = 14


def whole_number(name: str, value: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 1 <= number <= most:
        raise ValueError(f"{name} must be from 1 to {most}, not {number if abs(number) < 1e30 else 'that'}")
    return number


def numbers(name: str, value: ArrayLike, *shapes: Shape) -> NDArray[Any]:
    """The value as an array of real numbers with one of the shapes."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be an array of numbers: {str(error)[:300]}") from None
    if array.dtype.kind not in "uif":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype.name}")
    for shape in shapes:
        sides = zip(shape, array.shape, strict=False)
        if len(shape) == array.ndim and all(isinstance(want, str) or want == got for want, got in sides):
            return array
    expected = " or ".join(f"({', '.join(map(str, shape))})" for shape in shapes)
    raise ValueError(f"{name} must have the shape {expected}, not {array.shape}")


def indices(name: str, array: NDArray[Any], vertices: int) -> NDArray[np.uint32]:
    """Checked here, since the cast would wrap negative and huge ones into range."""
    if array.dtype.kind == "f" and not np.array_equal(array, np.floor(array)):
        raise ValueError(f"{name} must hold whole numbers")
    if array.size and not 0 <= array.min().item() <= array.max().item() < vertices:
        row, column = np.argwhere((array < 0) | (array.astype(np.float64) >= vertices))[0]
        index = array[row, column]
        raise IndexError(f"{name}[{row}, {column}] is {index}, which is out of range for {vertices} vertices")
    return array.astype(np.uint32, copy=False)


def shares(name: str, array: NDArray[Any]) -> NDArray[np.float32]:
    """Colours from 0 to 1. Integers run to 255, except that uint16 runs to 65535."""
    full = 1 if array.dtype.kind == "f" else 65535 if array.dtype.type is np.uint16 else 255
    # Filters and rounding can take a channel a little past its ends.
    slack = 0.01 if full == 1 else 0
    if array.size and not -slack <= array.min().item() <= array.max().item() <= full + slack:
        raise ValueError(
            f"{name} must be from 0 to {full} in an array of {array.dtype}, "
            f"not from {array.min()} to {array.max()}"
        )
    scaled = array.astype(np.float32)
    scaled /= full
    return scaled.clip(0, 1)


def with_alpha(colors: NDArray[Any], opaque: int) -> NDArray[Any]:
    """RGBA from grey, grey with alpha, RGB or RGBA in the last axis."""
    channels = colors.shape[-1]
    rgba = np.empty((*colors.shape[:-1], 4), colors.dtype)
    rgba[..., :3] = colors[..., : 1 if channels < 3 else 3]
    rgba[..., 3] = opaque if channels % 2 else colors[..., -1]
    return rgba


def pixels(name: str, image: ArrayLike) -> NDArray[np.uint8 | np.uint16]:
    """An array or a PIL image as RGBA, in 8 bits if that loses nothing."""
    source: Any = image
    # As an array, a palette image would give its indices and CMYK would pass for RGBA.
    if hasattr(source, "getbands") and not source.mode.startswith(("I", "F")):
        source = source.convert("RGBA")
    array = np.atleast_3d(numbers(name, source, ("h", "w"), *(("h", "w", n) for n in (1, 2, 3, 4))))
    height, width = array.shape[:2]
    if max(height, width) > _rastrum.MAX_TEXTURE_SIDE:
        raise ValueError(f"{name}'s sides must be at most {_rastrum.MAX_TEXTURE_SIDE}, not {width}x{height}")
    is_narrow = array.dtype == np.uint8
    channel_bytes = _BYTES_PER_NARROW_CHANNEL if is_narrow else _BYTES_PER_WIDE_CHANNEL
    _rastrum.require_memory(name, height * width * 4 * channel_bytes)

    if is_narrow:
        return with_alpha(array, 255)
    wide = with_alpha(np.rint(shares(name, array) * 65535).astype(np.uint16), 65535)
    return wide if (wide % 257).any() else (wide // 257).astype(np.uint8)


def affine(name: str, value: ArrayLike) -> NDArray[np.float64]:
    """A read-only 4x4 copy of a matrix that may move, turn, scale, shear and mirror."""
    given = numbers(name, value, (4, 4), (3, 4))
    if not np.isfinite(given).all():
        raise ValueError(f"{name} must be finite")
    matrix = np.eye(4)
    matrix[:3] = given[:3]
    if len(given) == 4 and np.abs(given[3] - matrix[3]).max() > 1e-6:
        raise ValueError(f"the last row of {name} must be 0, 0, 0, 1 (is it transposed?)")
    return read_only(matrix)
