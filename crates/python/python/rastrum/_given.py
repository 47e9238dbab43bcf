"""From keywords to plain values, which the library alone makes sense of and checks."""

from __future__ import annotations

import functools
import inspect
import math
import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias

from . import _rastrum
from ._arrays import numbers, pinholes, pixels, radiance
from ._messages import quoted
from ._textures import is_image, texture_of

Plain: TypeAlias = "bool | float | str | os.PathLike[str] | _rastrum.Texture | list[Plain]"
Keywords: TypeAlias = "list[tuple[str, Plain]]"

# No value has more numbers than a 4x4 matrix, or lies deeper than a number in one of a light's vectors.
_MOST_NUMBERS = 16
_DEEPEST = 3

FLAGS = _rastrum.flags()
NAMES = frozenset(name for name, *_ in FLAGS)
_REPEATING = frozenset(name for name, *_, repeats in FLAGS if repeats)


def keywords(options: Mapping[str, object], known: Collection[str], taker: str) -> Keywords:
    result = []
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"{taker} got an unexpected keyword argument {quoted(name)}{_hint(name, known)}")
        if value is None:
            continue
        if name in _REPEATING:
            result += [(name, plain(name, item)) for item in _items(value)]
        elif name == "intrinsics":
            result += _intrinsics(value, has_skew=options.get("skew") is not None)
        else:
            result.append((name, _CONVERTERS.get(name, plain)(name, value)))
    if ("device", "gpu") in result:
        _warn_of_gpu()
    return result


# Asking hands a job to another thread, which costs more than a small frame. A failure is not cached.
_gpu_warning = functools.cache(_rastrum.gpu_warning)


def _warn_of_gpu() -> None:
    """The warning points past this package, at the line of the user's program."""
    if not (warning := _gpu_warning()):
        return
    frame = inspect.currentframe()
    level = 1
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame = frame.f_back
        level += 1
    warnings.warn(warning, RuntimeWarning, stacklevel=level)


def _hint(name: object, known: Collection[str]) -> str:
    import difflib

    return "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(str(name), known, 1))


def plain(name: str, value: Any, depth: int = 0) -> Plain:
    """A small value in Python's own types, with every number as a float."""
    if isinstance(value, (float, str, bool)):
        return value
    if isinstance(value, (tuple, list)):
        if len(value) > _MOST_NUMBERS or depth == _DEEPEST:
            raise ValueError(f"{name} cannot be so long or so deeply nested a {type(value).__name__}")
        return [plain(name, item, depth + 1) for item in value]
    if isinstance(value, (int, Real)):
        try:
            return float(value)
        except OverflowError:
            raise ValueError(f"{name} cannot be so large a number") from None
    if hasattr(value, "tolist"):
        shape = tuple(value.shape) if hasattr(value, "shape") else (len(value),)
        if math.prod(side or 1 for side in shape) > _MOST_NUMBERS:
            raise ValueError(f"{name} cannot be an array of the shape {shape}")
        # A few of numpy's scalars stay as they are.
        if type(listed := value.tolist()) is not type(value):
            return plain(name, listed, depth)
    if isinstance(value, os.PathLike):
        return value
    if isinstance(value, bytes):
        return os.fsdecode(value)
    raise TypeError(f"{name} must be a string, a path, a number or numbers, not {type(value).__name__}")


def _items(value: object) -> Iterable[object]:
    """The values of a flag that repeats. One light may stand alone, as a string or as a tuple."""
    if not isinstance(value, (tuple, list)):
        return [value]
    has_kind = bool(value) and isinstance(value[0], str)
    is_one_light = has_kind and not all(isinstance(item, (str, os.PathLike)) for item in value)
    return [value] if is_one_light and ":" not in value[0] else value


def _pose(name: str, value: Any) -> Plain:
    if isinstance(value, str):
        return value
    entries: Plain = numbers(name, value, (4, 4), (3, 4), (16,), (12,)).astype(float).ravel().tolist()
    return entries


def _intrinsics(value: Any, *, has_skew: bool) -> Keywords:
    """A matrix may give the skew too."""
    name = "intrinsics"
    array = value if isinstance(value, str) else numbers(name, value, (3, 3), (4,))
    if isinstance(array, str) or array.ndim == 1:
        return [(name, plain(name, array))]

    *pinhole, skew = pinholes(name, array).tolist()
    if skew and has_skew:
        raise ValueError("skew cannot go with intrinsics that have a skew")
    if not math.isfinite(skew):
        raise ValueError("intrinsics must be finite")
    return [(name, pinhole), ("skew", skew)] if skew else [(name, pinhole)]


def _coefficients(name: str, value: Any) -> Plain:
    """A row or a column, as OpenCV gives them. Several rows would run together into one model."""
    if isinstance(value, str):
        return value
    return plain(name, numbers(name, value, ("n",), (1, "n"), ("n", 1)).ravel())


def _joints(name: str, value: Any) -> Plain:
    if isinstance(value, str):
        return value
    if not isinstance(value, Mapping) or not all(isinstance(joint, str) for joint in value):
        raise TypeError(f"{name} must map names to positions, as dict(zip(scene.joints, positions)) does")
    return [[joint, plain(f"{name}[{quoted(joint)}]", position)] for joint, position in value.items()]


def _background(name: str, value: Any) -> Plain:
    return texture_of(name, pixels(name, value), is_srgb=True) if is_image(value) else plain(name, value)


def _environment(name: str, value: Any) -> Plain:
    return texture_of(name, radiance(name, value), is_srgb=True) if is_image(value) else plain(name, value)


_CONVERTERS: dict[str, Callable[[str, Any], Plain]] = {
    "pose": _pose,
    "distortion": _coefficients,
    "fisheye": _coefficients,
    "joints": _joints,
    "background": _background,
    "environment": _environment,
}


def manual(names: Collection[str]) -> str:
    """The command line's help for these keywords, to end a docstring."""
    lines = []
    last_heading = ""
    for name, heading, placeholder, description, _ in FLAGS:
        if name in names:
            if heading != last_heading:
                lines += ["", f"{heading}:"]
            last_heading = heading
            value = "True" if placeholder in ("", "on|off") else placeholder
            lines += [f"    {name}={value}", f"        {description}"]
    return "".join(f"\n    {line}" for line in lines)
