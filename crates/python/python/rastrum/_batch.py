"""Many frames at once, in stacked arrays."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex, get_args

import numpy as np

from . import _arrays, _rastrum, _threads
from ._frame import Frame, missing_attribute, moment_of, require_same_size
from ._keywords import Output, PoseOptions
from ._messages import quoted
from ._read_only import read_only
from ._render import frame_keywords, output_names, reading
from ._scene import as_scene, is_in_memory

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._keywords import Options
    from ._scene import Scene, Source
    from ._sighting import Sighting

_STACKED = ("transforms", "joints", "pose", "intrinsics")
# These take the place of a stack in the checks of which keywords go together.
_STAND_INS = {"pose": np.eye(4), "intrinsics": (1, 1, 0, 0)}


class Batch:
    """The outputs of B frames, each as one array whose first axis is the frame.

    The arrays are those of a `Frame`, with that axis more. `batch[i]` is a `Frame` that views them.

    Attributes:
        outputs: The names of the arrays that the batch has.
    """

    color: NDArray[np.uint8]
    linear: NDArray[np.float32]
    depth: NDArray[np.float32]
    normals: NDArray[np.float32]
    ids: NDArray[np.uint32]
    triangles: NDArray[np.uint32]
    barycentrics: NDArray[np.float32]
    positions: NDArray[np.float32]
    object_coordinates: NDArray[np.float32]
    uvs: NDArray[np.float32]
    flow: NDArray[np.float32]
    attributes: NDArray[np.float32]
    outputs: tuple[str, ...]
    _notes: list[_rastrum._Notes]

    def __init__(self, arrays: Mapping[str, NDArray[Any]], notes: list[_rastrum._Notes]) -> None:
        self.__dict__.update(arrays, outputs=tuple(arrays), _notes=notes)

    # A type checker that saw these would accept every misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise missing_attribute("batch", name)

        def __setattr__(self, name, value):
            # `batch.depth *= 2` assigns the array that it has changed.
            if name not in self.outputs or value is not getattr(self, name):
                raise AttributeError("a batch's attributes cannot be assigned; change its arrays in place")

    @property
    def pose(self) -> NDArray[np.float64]:
        """(B, 4, 4): each `Frame.pose`."""
        columns = np.reshape([pose for pose, *_ in self._notes], (-1, 4, 4))
        return read_only(columns.transpose(0, 2, 1).copy())

    @property
    def intrinsics(self) -> NDArray[np.float64] | None:
        """(B, 3, 3): each `Frame.intrinsics`. None for parallel views and panoramas."""
        matrices = [frame.intrinsics for frame in self]
        return None if matrices[0] is None else read_only(np.array(matrices))

    @property
    def objects(self) -> list[Mapping[int, Sighting]]:
        """Each `Frame.objects`."""
        return [frame.objects for frame in self]

    def __len__(self) -> int:
        return len(self._notes)

    def __getitem__(self, index: int) -> Frame:
        if not isinstance(index, SupportsIndex):
            raise TypeError(
                f"a batch's index must be an integer, not {type(index).__name__}; "
                "its arrays are attributes, such as `batch.color`"
            )
        try:
            notes = self._notes[index]
        except IndexError:
            raise IndexError(f"index {quoted(index)} is out of range for {len(self)} frames") from None
        return Frame(([(name, getattr(self, name)[index]) for name in self.outputs], notes))

    def __iter__(self) -> Iterator[Frame]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        width, height = self[0].size
        return f"<rastrum.Batch of {len(self)} frames, {width}x{height} with {', '.join(self.outputs)}>"


def render_batch(
    source: Source,
    /,
    *,
    transforms: ArrayLike | None = None,
    outputs: Output | Iterable[Output] | None = None,
    out: Batch | Mapping[str, NDArray[Any]] | None = None,
    previous: Batch | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Batch:
    """Draws B frames, a frame to a thread, with the bytes that B calls of `render` give.

    At least one of `transforms`, `joints`, `pose` and `intrinsics` must have the leading axis B. The scene
    is left as it was.

    Args:
        source: A `Scene`, or whatever `load` takes.
        transforms: (B, N, 4, 4) or (B, N, 3, 4): in each frame, the `transform` of each of the N objects
            in `Scene.objects`.
        outputs: The arrays that the `Batch` gets. By default those of `out`, or else the colour.
        out: An earlier `Batch`, or arrays by the names of outputs, to draw into. Each has the output's shape
            and type, and is contiguous within each frame. A `Batch` is renewed and returned. After an
            exception, the frames may be half done.
        previous: The earlier batch, with as many frames of the same size, that "flow" leads back to.
        threads: The number of threads. See `set_threads`.
        **options: Those of `render`, for all frames. `pose` may also be (B, 4, 4) or (B, 3, 4), and
            `intrinsics` (B, 3, 3) or (B, 4). `joints` may be (B, J), in the order of `Scene.joints`, or
            map names to B positions or to one.
    """
    stacks = _camera_stacks(options)
    stand_ins = {name: _STAND_INS[name] for name in stacks}
    drawing: dict[str, object] = {**options, **stand_ins}
    joints = drawing.pop("joints") if _has_frames(options.get("joints")) else None
    loading = reading(options, source)
    if transforms is not None and not is_in_memory(source):
        # Objects that have been moved cannot be posed anew, so the file is posed as it is read.
        loading |= {name: drawing.pop(name) for name in PoseOptions.__annotations__ if name in drawing}
    given = frame_keywords(drawing, "render_batch()")
    scene = as_scene(source, loading, threads=threads)

    if transforms is None:
        native = scene._native
        groups: list[int] = []
    else:
        native, groups = scene._unmoved()
        shapes = [("B", len(groups), rows, 4) for rows in (4, 3)]
        stacks["transforms"] = _arrays.affines(
            "transforms", _arrays.numbers("transforms", transforms, *shapes)
        )

    joint_names: list[str] = []
    if joints is not None:
        joint_names, stacks["joints"] = _joint_stack(joints, scene)
        # Only the file's own scene can be posed, and this stand-in asks for that.
        native = scene._native
        given += frame_keywords({"joints": dict.fromkeys(joint_names, 0)}, "render_batch()")

    count = _frame_count(stacks)
    varying: dict[str, object] = {"count": count, "groups": groups, "joint_names": joint_names}
    varying["previous"] = _moments(previous)
    varying |= {name: stacks[name].tobytes() if name in stacks else b"" for name in _STACKED}

    target = _Target(count, out, previous)
    names = output_names(outputs) if outputs is not None else target.names
    notes = _rastrum.render_batch(native, given, names, varying, target.rows, _threads.count(threads))
    batch = Batch(target.arrays, notes)
    if not isinstance(out, Batch):
        return batch

    # Its cameras and objects must stay those of its pixels.
    out.__dict__.update(batch.__dict__)
    return out


def _moments(previous: object) -> list[_rastrum.Moment]:
    if not isinstance(previous, Batch | None):
        raise TypeError(f"previous must be a rastrum.Batch, not {type(previous).__name__}")
    return [moment_of(frame) for frame in previous or ()]


def _camera_stacks(options: Mapping[str, Any]) -> dict[str, NDArray[np.float64]]:
    """The poses and the intrinsics, as far as they have a leading axis."""
    stacks = {}
    if _is_numbers(options.get("pose")):
        single = [(4, 4), (3, 4), (16,), (12,)]
        poses = _arrays.numbers("pose", options["pose"], ("B", 4, 4), ("B", 3, 4), *single)
        if poses.ndim == 3:
            stacks["pose"] = _arrays.completed("pose", poses)

    if _is_numbers(options.get("intrinsics")):
        lenses = _arrays.numbers("intrinsics", options["intrinsics"], ("B", 3, 3), ("B", 4), (3, 3), (4,))
        if lenses.shape not in [(3, 3), (4,)]:
            _rastrum.require_memory("intrinsics", lenses.size * 32)
            is_matrices = lenses.ndim == 3
            stacks["intrinsics"] = (
                _arrays.pinholes("intrinsics", lenses)
                if is_matrices
                else np.pad(lenses.astype(float), [(0, 0), (0, 1)])
            )
    return stacks


def _is_numbers(value: object) -> bool:
    return value is not None and not isinstance(value, str)


def _has_frames(joints: object) -> bool:
    """Whether the positions of joints differ from frame to frame."""
    if isinstance(joints, Mapping):
        return any(np.ndim(positions) > 0 for positions in joints.values())
    return _is_numbers(joints)


def _joint_stack(joints: Any, scene: Scene) -> tuple[list[str], NDArray[np.float64]]:
    """The names of J joints, and their positions as (B, J)."""
    if not scene.joints:
        raise ValueError("joints needs the scene of a robot that has some, and that has not been changed")
    if not isinstance(joints, Mapping):
        return list(scene.joints), _arrays.numbers("joints", joints, ("B", len(scene.joints))).astype(float)

    labelled = {f"joints[{quoted(name)}]": positions for name, positions in joints.items()}
    columns = {label: _arrays.numbers(label, positions, ("B",), ()) for label, positions in labelled.items()}
    _frame_count({label: column for label, column in columns.items() if column.ndim == 1})
    return list(joints), np.stack(np.broadcast_arrays(*columns.values()), axis=1).astype(float)


def _frame_count(stacks: Mapping[str, NDArray[Any]]) -> int:
    if not stacks:
        raise ValueError("render_batch() needs transforms, or joints, a pose or intrinsics for each frame")
    (first, count), *others = [(name, len(stack)) for name, stack in stacks.items()]
    for name, length in others:
        if length != count:
            raise ValueError(f"{name} has {length} frames, but {first} has {count}")
    if count == 0:
        raise ValueError(f"{first} must have at least one frame")
    return count


class _Target:
    """The arrays of a batch: the caller's, and new ones for the other outputs."""

    def __init__(
        self, count: int, out: Batch | Mapping[str, NDArray[Any]] | None, previous: Batch | None
    ) -> None:
        has_objects = isinstance(out, Batch) and hasattr(out[0], "objects")
        if isinstance(out, Batch):
            out = {name: getattr(out, name) for name in out.outputs}
        if not isinstance(out, Mapping | None):
            raise TypeError(
                f"out must be a Batch, or arrays by their outputs' names, not {type(out).__name__}"
            )
        self.count = count
        self.previous = previous
        self.arrays = dict(out or {})
        self.names = [*self.arrays, *["objects"] * has_objects] or ["color"]
        if unknown := self.arrays.keys() - get_args(Output):
            raise ValueError(f"out has {quoted(unknown.pop())}, which is no output's name")

    def rows(self, layout: list[tuple[str, str, list[int]]]) -> list[NDArray[np.uint8]]:
        """Each output's array as bytes, with a row for each frame."""
        given = self.arrays
        if self.previous is not None:
            _, _, (height, width, *_) = layout[0]
            require_same_size(self.previous[0].size, (width, height))
        if unused := given.keys() - {name for name, _, _ in layout}:
            raise ValueError(f"out has {quoted(unused.pop())}, which is not among the outputs")

        self.arrays = {}
        for name, dtype, frame_shape in layout:
            shape = (self.count, *frame_shape)
            self.arrays[name] = (
                _checked(name, given[name], shape, dtype) if name in given else _new(shape, dtype)
            )

        for one, other in itertools.combinations(given, 2):
            if np.may_share_memory(given[one], given[other]):
                raise ValueError(f"out[{one!r}] and out[{other!r}] must lie apart in memory")
        return [np.asarray(array).reshape(self.count, -1).view(np.uint8) for array in self.arrays.values()]


def _new(shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    _rastrum.require_memory("the batch", size)
    return np.asarray(_rastrum.Buffer(size // 4)).view(dtype).reshape(shape)


def _checked(name: str, array: object, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"out[{name!r}] must be a numpy array, not {type(array).__name__}")
    if array.shape != shape or array.dtype != dtype:
        raise ValueError(
            f"out[{name!r}] must be {dtype} of the shape {shape}, not {array.dtype} of {array.shape}"
        )
    if not array.flags.writeable:
        raise ValueError(f"out[{name!r}] must be writable")
    frames_overlap = len(array) > 1 and abs(array.strides[0]) < array[0].nbytes
    if frames_overlap or not array[0].flags.c_contiguous:
        raise ValueError(f"each frame of out[{name!r}] must be contiguous, and apart from the others")
    return array
