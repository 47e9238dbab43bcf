"""Renders many models across a Ray cluster. It needs `pip install "rastrum[ray]"`."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import ray.data

from . import _rastrum, _threads
from ._frame import Frame
from ._render import Series, output_names, reading, series_words
from ._scene import ModelWarning, as_scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Output, Path, SeriesOptions
    from ._words import Words

__all__ = ["render_dataset"]


def render_dataset(
    models: Iterable[Path] | ray.data.Dataset,
    /,
    *,
    outputs: Output | Iterable[Output] = ("color",),
    **options: Unpack[SeriesOptions],
) -> ray.data.Dataset:
    """A lazy dataset with a row for each view of each model, and for each failure.

    Each task takes one core. Ray schedules the tasks, and runs those of a lost worker again.

    Args:
        models: Paths that every node can read; or a dataset with a "path" column and, if the models
            are in it, a "bytes" column, as `ray.data.read_binary_files(include_paths=True)` makes.
        outputs: The arrays in each row.
        **options: Those of `rastrum.render_series`. They are checked here, before any task starts.

    Returns:
        Rows with "path", "view" (from 0), "error" (empty), "warnings" (one to a line), "pose" and
        "intrinsics" (as in `Frame`, with zeros for None) and the outputs. A failure has the view -1,
        its cause in "error", and zeros in its arrays, so that every row has the same types and shapes.
    """
    names = output_names(outputs)
    words, cameras = series_words(options, "render_dataset()")
    blank = Frame(_rastrum.blank(words, names, _threads.count()))
    if isinstance(models, str | bytes | os.PathLike):
        raise TypeError("models must be a list of paths or a dataset, not one path")
    if not isinstance(models, ray.data.Dataset):
        models = ray.data.from_items([{"path": os.fsdecode(path)} for path in models])
    layout = {name: (array.shape, array.dtype) for name, array in _arrays(blank).items()}
    job = functools.partial(_rows, layout=layout, plan=(words, cameras, names), load=reading(options))
    return models.flat_map(job, num_cpus=1)


def _arrays(frame: Frame) -> dict[str, np.ndarray]:
    intrinsics = np.zeros((3, 3)) if frame.intrinsics is None else frame.intrinsics
    return {"pose": frame.pose, "intrinsics": intrinsics} | {
        name: getattr(frame, name) for name in frame.outputs
    }


def _rows(
    model: Mapping[str, Any],
    layout: Mapping[str, tuple[tuple[int, ...], np.dtype]],
    plan: tuple[Words, list[Words], list[str]],
    load: Mapping[str, object],
) -> Iterator[dict[str, Any]]:
    path = model["path"]
    row = {"path": path, "view": -1, "error": "", "warnings": ""}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ModelWarning)
            scene = as_scene(model.get("bytes", path), load, name=path, threads=1)._native
        row["warnings"] = "\n".join(scene.warnings())
        for view, frame in enumerate(Series(_rastrum.Series(scene, *plan, 1), threads=1)):
            yield row | {"view": view} | _arrays(frame)
    except (MemoryError, OSError, ValueError) as error:
        yield row | {"error": str(error)} | {name: np.zeros(*form) for name, form in layout.items()}
