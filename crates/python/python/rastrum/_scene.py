"""Scenes, and what they are made from."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from . import _arrays, _rastrum, _threads, _trimesh
from ._given import keywords, manual
from ._keywords import LoadOptions
from ._mesh import Mesh
from ._messages import quoted
from ._object import MAX_ID, Object
from ._read_only import read_only

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._keywords import Axis, Path

    class Readable(Protocol):
        def read(self) -> bytes: ...

    class Geometry(Protocol):
        """A mesh, point cloud, path or scene of trimesh's."""

        def apply_transform(self, matrix: Any, /) -> Any: ...

    Source: TypeAlias = "Path | bytes | bytearray | memoryview | Readable | Mesh | Scene | Geometry"

LOAD_KEYWORDS = frozenset(LoadOptions.__annotations__)


class ModelWarning(UserWarning):
    """A part of a file was left out or guessed."""


class Scene:
    """A list of objects. Adding, moving or removing one prepares none of the others again.

    Any number of threads may render a scene at once, but none may change it meanwhile. `copy.copy`
    gives a scene with objects of its own, which share the meshes. `copy.deepcopy` and `pickle` give one
    that does not follow later updates of those.

    Args:
        sources: What to `add`, one after the other.
        up: Orients the default camera and lighting. See `render` for the default.
    """

    __slots__ = ("__weakref__", "_drawn", "_last_id", "_objects", "_stage")

    def __init__(self, sources: Iterable[Source] = (), *, up: Axis | None = None) -> None:
        # The lights, cameras and up axis.
        self._stage = _rastrum.compose(None, [], keywords({"up": up}, ["up"], "Scene()"))
        # What is drawn, until the next change.
        self._drawn: _rastrum.Scene | None = None
        # An ordered set. A file's objects are listed only once they are asked for.
        self._objects: dict[Object, None] | None = {}
        self._last_id = 0
        if isinstance(sources, str | bytes | os.PathLike) or is_in_memory(sources):
            raise TypeError("sources must be a list; `rastrum.load` takes a single source")
        for source in sources:
            self.add(source)

    @classmethod
    def _of(cls, native: _rastrum.Scene) -> Scene:
        scene = cls.__new__(cls)
        scene._stage = native.emptied()
        scene._drawn = native
        scene._objects = None
        scene._last_id = 0
        return scene

    def __copy__(self) -> Scene:
        twin = type(self).__new__(type(self))
        twin._stage = self._stage
        twin._drawn = self._drawn
        twin._last_id = self._last_id
        twin._objects = (
            None if self._objects is None else {one._copy_for(twin): None for one in self._objects}
        )
        return twin

    def __setstate__(self, state: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        of_subclass, slots = state
        for name, value in ((of_subclass or {}) | slots).items():
            setattr(self, name, value)
        for member in self._objects or ():
            member._join(self)

    @property
    def objects(self) -> tuple[Object, ...]:
        """The objects in the order of drawing. A file has one for each node that draws something."""
        return tuple(self._members())

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The lowest and the highest corner of what is drawn, as (2, 3); None if nothing is."""
        corners = self._native.bounds(_threads.count())
        return None if corners is None else read_only(np.array(corners))

    @property
    def joints(self) -> tuple[str, ...]:
        """The names of a robot's joints that can be given a position; none once the scene is changed."""
        return tuple(self._native.joints())

    def info(self) -> dict[str, Any]:
        """What `rastrum info --json` says of the file: counts, cameras, animations and more.

        Raises:
            ValueError: The scene is not a file's, or has been changed.
        """
        import json

        text = self._native.info(_threads.count())
        if text is None:
            raise ValueError("only a file's scene that has not been changed has info")
        return dict(json.loads(text))

    def add(
        self, source: Source, transform: ArrayLike | None = None, *, id: int | None = None, name: str = ""
    ) -> Object:
        """Adds all that a source draws as one object, without its lights and cameras.

        Args:
            source: Whatever `load` takes. To show something many times, add one `Mesh` or `Scene`
                again and again: the objects share it.
            transform: A 4x4 matrix that places it.
            id: One above the highest so far, unless it is given.
            name: For your own use.
        """
        members = self._members()
        number = _arrays.whole_number("id", self._last_id + 1 if id is None else id, MAX_ID)
        member = Object(self, as_scene(source, {})._native, number, name)
        if transform is not None:
            member._place(_arrays.affine("transform", transform))
        members[member] = None
        self._last_id = max(self._last_id, number)
        self._changed()
        return member

    def remove(self, object: Object) -> None:
        """Takes an object out. The others keep their IDs."""
        members = self._members()
        if object not in members:
            raise ValueError(f"{quoted(object)} is not in the scene")
        del members[object]
        self._changed()

    def _members(self) -> dict[Object, None]:
        if self._objects is None:
            nodes = self._native.nodes()
            self._objects = {Object(self, content, id, name): None for id, name, content in nodes}
            self._last_id = max((id for id, _, _ in nodes), default=0)
        return self._objects

    def _changed(self) -> None:
        self._drawn = None

    @property
    def _native(self) -> _rastrum.Scene:
        drawn = self._drawn
        if drawn is None:
            drawn = self._composed([member._placement(member._rows) for member in self._visible()])
        self._drawn = drawn.refreshed() or drawn
        return self._drawn

    def _unmoved(self) -> tuple[_rastrum.Scene, list[int]]:
        """What is drawn without the objects' transforms, and how many native objects each has in it."""
        unmoved = self._composed([member._placement(None) for member in self._visible()])
        sizes = [member._looks.object_count() if member._visible else 0 for member in self._members()]
        return unmoved.refreshed() or unmoved, sizes

    def _visible(self) -> Iterator[Object]:
        return (member for member in self._members() if member._visible)

    def _composed(self, placements: list[_rastrum._Placement]) -> _rastrum.Scene:
        return _rastrum.compose(self._stage, placements, [])

    def __repr__(self) -> str:
        return f"<rastrum.Scene of {len(self._members())} objects>"


def load(
    source: Source, /, *, name: str | None = None, threads: int | None = None, **options: Unpack[LoadOptions]
) -> Scene:
    """Makes a scene of a file in any format that Rastrum reads, or of what is in memory.

    Args:
        source: A path; a file's bytes, or a binary file to read them from; a `Mesh`; a `Scene`, which
            is returned as it is; or a mesh, point cloud, path or scene of trimesh's.
        name: What errors call the bytes. Its extension gives their format, or else their content does.
            Bytes have no folder, so they find buffers and textures only under `asset_root`.
        threads: The number of threads. See `set_threads`.

    Raises:
        OSError: The file cannot be read.
        LoadError: Its content cannot be used.

    Warns:
        ModelWarning: A part of it was left out or guessed.
    """
    return as_scene(source, options, name=name, threads=threads)


load.__doc__ = (load.__doc__ or "") + manual(LOAD_KEYWORDS)


def as_scene(
    source: Any, options: Mapping[str, object], *, name: str | None = None, threads: int | None = None
) -> Scene:
    """The work of `load`. Its warnings point past its caller, at the line of the user's program."""
    given = keywords(options, LOAD_KEYWORDS, "load()")
    if is_in_memory(source):
        if given:
            raise ValueError(f"{given[0][0]} applies to reading a file, not to a {type(source).__name__}")
        return _from_memory(source)
    if isinstance(source, str | os.PathLike):
        name = os.fsdecode(source)
        content = None
    else:
        content = source.read() if hasattr(source, "read") else source
        if not isinstance(content, bytes | bytearray | memoryview):
            raise TypeError(
                "source must be a path, bytes, a binary file, a Mesh, a Scene or a trimesh object, "
                f"not {type(source).__name__}"
            )
        own_name = getattr(source, "name", None)
        name = name or (own_name if isinstance(own_name, str) else "<bytes>")
        content = bytes(content)
    native = _rastrum.load(name, content, given, _threads.count(threads))
    for warning in native.warnings():
        warnings.warn(f"{quoted(name)}: {warning}", ModelWarning, stacklevel=3)
    return Scene._of(native)


def is_in_memory(source: object) -> bool:
    return isinstance(source, (Scene, Mesh)) or _trimesh.is_trimesh(source)


def _from_memory(source: Any) -> Scene:
    if isinstance(source, Scene):
        return source
    if isinstance(source, Mesh):
        return Scene._of(source._native)
    scene = Scene()
    for name, parts, transform in _trimesh.placed_meshes(source):
        scene.add(Scene(parts), transform, name=name)
    return scene
