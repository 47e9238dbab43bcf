"""The calls that draw."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _rastrum, _threads
from ._frame import Frame, moment_of, require_same_size
from ._given import NAMES, Keywords, keywords, manual
from ._keywords import Camera, Options, PoseOptions
from ._messages import quoted
from ._scene import LOAD_KEYWORDS, as_scene, is_in_memory

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Output, SeriesOptions
    from ._scene import Source

_CAMERA_KEYWORDS = frozenset(Camera.__annotations__)
_SERIES_KEYWORDS = NAMES - Options.__annotations__.keys()
_FRAME_KEYWORDS = NAMES - _SERIES_KEYWORDS
_READING_KEYWORDS = LOAD_KEYWORDS - PoseOptions.__annotations__.keys()
# What else decides where a camera that frames the scene stands.
_FRAMING_KEYWORDS = _CAMERA_KEYWORDS | {"size", "up", "ground_shadow"}


def render(
    source: Source,
    /,
    *,
    outputs: Output | Iterable[Output] = ("color",),
    previous: Frame | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Frame:
    """Draws one frame, with the same bytes as `rastrum render` given the same options.

    Args:
        source: A `Scene`, or whatever `load` takes. Load once what you draw more than once.
        outputs: The arrays that the `Frame` gets. Without a colour, nothing is shaded.
        previous: The earlier frame, of the same size, that "flow" leads back to. Without one, it is zero.
        threads: The number of threads. See `set_threads`.
        **options: The command line's flags, listed below. Each takes the command line's text, or
            numbers in a tuple, list or array; `intrinsics` also takes a 3x3 K, and a light may be
            written ("directional", (1, 2, 3), 0.8). `background` and `environment` also take an array or
            a PIL image, and `joints` a mapping from names to positions. None leaves an option unset.

    Raises:
        TypeError: A keyword is unknown, or its value is of no usable type.
        ValueError: A value makes no sense, or there is nothing to aim the camera at.
        MemoryError: The frame would pass `max_memory`.
    """
    given = frame_keywords(options, "render()")
    scene = as_scene(source, reading(options, source), threads=threads)
    moment = None if previous is None else moment_of(previous)
    frame = Frame(
        _rastrum.render(scene._native, given, output_names(outputs), moment, _threads.count(threads))
    )
    if previous is not None:
        require_same_size(previous.size, frame.size)
    return frame


def render_series(
    source: Source,
    /,
    *,
    outputs: Output | Iterable[Output] = ("color",),
    threads: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Series:
    """Plans many frames of a scene as it is now. The `Series` draws each when it is asked for.

    It takes all that `render` does, and the keywords below. `cameras` may also be a list, with a
    `Camera` or a 4x4 pose for each frame; keywords such as `axes` and `fov` beside it hold for each
    camera that does not have its own.
    """
    given, cameras = series_keywords(options, "render_series()")
    scene = as_scene(source, reading(options, source), threads=threads)
    native = _rastrum.Series(scene._native, given, cameras, output_names(outputs), _threads.count(threads))
    return Series(native, threads)


render.__doc__ = (render.__doc__ or "") + manual(_FRAME_KEYWORDS)
render_series.__doc__ = (render_series.__doc__ or "") + manual(_SERIES_KEYWORDS)


class Series(Sequence[Frame]):
    """Frames that are drawn each time they are indexed or iterated over, and are not kept.

    `list(series)` draws and keeps them all.
    """

    __slots__ = ("__weakref__", "_indices", "_native", "_threads")

    def __init__(self, native: _rastrum.Series, threads: int | None) -> None:
        self._native = native
        self._threads = threads
        self._indices = range(len(native))

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> Series: ...
    def __getitem__(self, index: int | slice) -> Frame | Series:
        if isinstance(index, slice):
            part = copy.copy(self)
            part._indices = self._indices[index]
            return part
        try:
            number = self._indices[index]
        except IndexError:
            raise IndexError(f"index {quoted(index)} is out of range for {len(self)} frames") from None
        return Frame(self._native.render(number, _threads.count(self._threads)))

    def __iter__(self) -> Iterator[Frame]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<rastrum.Series of {len(self)} frames>"


def output_names(outputs: str | Iterable[str]) -> list[str]:
    if isinstance(outputs, str):
        return [outputs]
    try:
        return [str(name) for name in outputs]
    except TypeError:
        raise TypeError(f"outputs must be a name or several, not {type(outputs).__name__}") from None


def reading(options: Mapping[str, object], source: object) -> dict[str, object]:
    """The keywords that bear on reading a file. `max_memory` bounds frames too, so it suits any source."""
    names = _READING_KEYWORDS.intersection(options)
    return {name: options[name] for name in names if name != "max_memory" or not is_in_memory(source)}


def frame_keywords(options: Mapping[str, object], taker: str) -> Keywords:
    if not _SERIES_KEYWORDS.isdisjoint(options):
        name = min(_SERIES_KEYWORDS.intersection(options))
        raise TypeError(f"render_series() takes {name!r}, and {taker} does not")
    return keywords(options, _FRAME_KEYWORDS, taker)


def series_keywords(options: Mapping[str, Any], taker: str) -> tuple[Keywords, list[Keywords]]:
    """The keywords of a series and, if its cameras are a list, those that place each."""
    listed = options.get("cameras")
    if listed is None or isinstance(listed, str | os.PathLike):
        return keywords(options, NAMES, taker), []
    if isinstance(listed, Mapping) or not isinstance(listed, Iterable):
        raise TypeError(f"cameras must be a path or a list of cameras, not {type(listed).__name__}")
    shared = keywords({**options, "cameras": None}, NAMES, taker)
    if rivals := [name for name, _ in shared if name in ("turntable", "views")]:
        raise ValueError(f"{rivals[0]} cannot go with cameras")
    framing = [(name, value) for name, value in shared if name in _FRAMING_KEYWORDS]
    cameras = []
    for index, camera in enumerate(listed):
        try:
            own = keywords(
                camera if isinstance(camera, Mapping) else {"pose": camera}, _CAMERA_KEYWORDS, "it"
            )
        except (TypeError, ValueError) as error:
            raise type(error)(f"cameras[{index}]: {error}") from None
        cameras.append(framing + own)
    if not cameras:
        raise ValueError("cameras must hold at least one camera")
    # The first camera decides what a series fits to one, such as the size of points.
    return shared + cameras[0], cameras
