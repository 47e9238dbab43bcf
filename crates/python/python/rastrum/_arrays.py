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
# The copies of a number in a matrix.
_BYTES_PER_MATRIX_ENTRY = 48

_LAST_ROW = np.array([0.0, 0.0, 0.0, 1.0])
_LAST_ROW_RULE = "the last row of {} must be 0, 0, 0, 1 (is it transposed?)"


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
        kind = "text" if array.dtype.kind in "SU" else array.dtype.name
        raise TypeError(f"{name} must hold real numbers, not {kind}")
    for shape in shapes:
        sides = zip(shape, array.shape, strict=False)
        if len(shape) == array.ndim and all(isinstance(want, str) or want == got for want, got in sides):
            return array
    expected = " or ".join(str(shape).replace("'", "") for shape in shapes)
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


def _image(name: str, image: ArrayLike) -> NDArray[Any]:
    """An array or a PIL image as (h, w, channels), if a texture of it would fit."""
    source: Any = image
    # As an array, a palette image would give its indices and CMYK would pass for RGBA.
    if hasattr(source, "getbands") and not source.mode.startswith(("I", "F")):
        source = source.convert("RGBA")
    array = np.atleast_3d(numbers(name, source, ("h", "w"), *(("h", "w", n) for n in (1, 2, 3, 4))))
    height, width = array.shape[:2]
    if max(height, width) > _rastrum.MAX_TEXTURE_SIDE:
        raise ValueError(f"{name}'s sides must be at most {_rastrum.MAX_TEXTURE_SIDE}, not {width}x{height}")
    channel_bytes = _BYTES_PER_NARROW_CHANNEL if array.dtype == np.uint8 else _BYTES_PER_WIDE_CHANNEL
    _rastrum.require_memory(name, height * width * 4 * channel_bytes)
    return array


def pixels(name: str, image: ArrayLike) -> NDArray[np.uint8 | np.uint16]:
    """An array or a PIL image as grey, RGB or RGBA in 8 bits if that loses nothing, or else as RGBA in 16."""
    array = _image(name, image)
    if array.dtype == np.uint8:
        return with_alpha(array, 255) if array.shape[2] == 2 else array
    wide = with_alpha(np.rint(shares(name, array) * 65535).astype(np.uint16), 65535)
    return wide if (wide % 257).any() else (wide // 257).astype(np.uint8)


def radiance(name: str, image: ArrayLike) -> NDArray[Any]:
    """`pixels`, except that floats are linear light of any brightness, and become RGB."""
    array = _image(name, image)
    if array.dtype.kind != "f":
        return pixels(name, array)
    if not (np.abs(array) <= np.finfo(np.float32).max).all():
        raise ValueError(f"{name} must be finite, and within the range of float32")
    rgb = array[..., :3] if array.shape[2] >= 3 else array[..., :1].repeat(3, axis=2)
    return rgb.astype(np.float32, copy=False)


def affine(name: str, value: ArrayLike) -> NDArray[np.float64]:
    """A read-only 4x4 copy of a matrix that may move, turn, scale, shear and mirror."""
    return read_only(affines(name, numbers(name, value, (4, 4), (3, 4))))


def affines(name: str, given: NDArray[Any]) -> NDArray[np.float64]:
    """The same for any number of 4x4 or 3x4 matrices."""
    matrices = completed(name, given)
    last_rows = matrices[..., 3, :]
    _require_each(np.abs(last_rows - _LAST_ROW) <= 1e-6, 1, name, _LAST_ROW_RULE)
    last_rows[...] = _LAST_ROW
    return matrices


def completed(name: str, given: NDArray[Any]) -> NDArray[np.float64]:
    """A finite 4x4 copy of each 4x4 or 3x4 matrix."""
    _rastrum.require_memory(name, given.size * _BYTES_PER_MATRIX_ENTRY)
    _require_each(np.isfinite(given), 2, name, "{} must be finite")
    matrices = np.empty((*given.shape[:-2], 4, 4))
    matrices[..., 3, :] = _LAST_ROW
    matrices[..., : given.shape[-2], :] = given
    return matrices


def pinholes(name: str, given: NDArray[Any]) -> NDArray[np.float64]:
    """fx, fy, cx, cy and the skew from each 3x3 K."""
    rest = given[..., [1, 2, 2, 2], [0, 0, 1, 2]]
    rule = "{} must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]"
    _require_each(rest == (0, 0, 0, 1), 1, name, rule)
    return given[..., [0, 1, 0, 1, 0], [0, 1, 2, 2, 1]].astype(np.float64)


def _require_each(holds: NDArray[np.bool_], item_axes: int, name: str, rule: str) -> None:
    """Puts the name into the rule, with the index of the first item that breaks it."""
    if not holds.all():
        index = np.argwhere(~holds)[0, :-item_axes].tolist()
        raise ValueError(rule.format(f"{name}{index or ''}"))
