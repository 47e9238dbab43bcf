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
from ._render import output_names, reading, render_series, series_keywords
from ._scene import ModelWarning, as_scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Output, Path, SeriesOptions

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
            Unless it is given, `max_memory` is one core's share of the memory of the task's node.

    Returns:
        Rows with "path", "view" (from 0), "error" (empty), "warnings" (one to a line), "pose" and
        "intrinsics" (as in `Frame`, with zeros for None) and the outputs. A failure has the view -1,
        its cause in "error", and zeros in its arrays, so that every row has the same types and shapes.
    """
    names = output_names(outputs)
    if "objects" in names:
        raise ValueError("outputs cannot have 'objects' here, since a row holds only arrays")
    if isinstance(cameras := options.get("cameras"), Iterator):
        options["cameras"] = list(cameras)
    given, _ = series_keywords(options, "render_dataset()")
    blank = Frame(_rastrum.blank(given, names, _threads.count()))
    if isinstance(models, str | bytes | os.PathLike):
        raise TypeError("models must be a list of paths or a dataset, not one path")
    if not isinstance(models, ray.data.Dataset):
        models = ray.data.from_items([{"path": os.fsdecode(path)} for path in models])
    layout = {name: (array.shape, array.dtype) for name, array in _arrays(blank).items()}
    job = functools.partial(_rows, layout=layout, outputs=names, options=options)
    return models.flat_map(job, num_cpus=1)


def _arrays(frame: Frame) -> dict[str, np.ndarray]:
    intrinsics = np.zeros((3, 3)) if frame.intrinsics is None else frame.intrinsics
    return {"pose": frame.pose, "intrinsics": intrinsics} | {
        name: getattr(frame, name) for name in frame.outputs
    }


@functools.cache
def _memory_share() -> int:
    """The bytes for each core of this node. A task that took more could be killed, and retried for ever."""
    here = ray.get_runtime_context().get_node_id()
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    (resources,) = [node["Resources"] for node in nodes if node["NodeID"] == here]
    return min(int(resources["memory"] / resources["CPU"]), _rastrum.memory_limit())


def _rows(
    model: Mapping[str, Any],
    layout: Mapping[str, tuple[tuple[int, ...], np.dtype]],
    outputs: list[Any],
    options: Mapping[str, Any],
) -> Iterator[dict[str, Any]]:
    path = model["path"]
    source = model.get("bytes", path)
    row = {"path": path, "view": -1, "error": "", "warnings": ""}
    if options.get("max_memory") is None:
        options = {**options, "max_memory": _memory_share()}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ModelWarning)
            scene = as_scene(source, reading(options, source), name=path, threads=1)
        row["warnings"] = "\n".join(scene._native.warnings())
        drawing = {**options, "asset_root": None}
        for view, frame in enumerate(render_series(scene, outputs=outputs, threads=1, **drawing)):
            yield row | {"view": view} | _arrays(frame)
    except (MemoryError, OSError, RuntimeError, ValueError) as error:
        # Python's own MemoryError has no message.
        cause = str(error) or type(error).__name__
        yield row | {"error": cause} | {name: np.zeros(*form) for name, form in layout.items()}
