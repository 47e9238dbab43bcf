"""The objects of a scene."""

from __future__ import annotations

import copy
import weakref
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _arrays, _rastrum, _threads
from ._mesh import Material
from ._messages import quoted
from ._read_only import read_only

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._scene import Scene

MAX_ID = 2**32 - 1

_IDENTITY = _arrays.affine("identity", np.eye(4))


class _Faces(NamedTuple):
    vertices: NDArray[np.float64]
    faces: NDArray[np.uint32]
    uvs: NDArray[np.float32] | None


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


class Object:
    """Something in a scene that moves as one and has one ID. `Scene.add` makes it.

    Attributes:
        name: That of the file's node, or the one that was given.
    """

    __slots__ = (
        "__weakref__",
        "_casts_shadows",
        "_content",
        "_faces",
        "_id",
        "_looks",
        "_material",
        "_rows",
        "_scene",
        "_transform",
        "_visible",
        "name",
    )

    def __init__(self, scene: Scene, content: _rastrum.Scene, id: int, name: str) -> None:
        self._join(scene)
        self._content = content
        # The content in the material that was assigned.
        self._looks = content
        self._material: Material | None = None
        self._faces: _Faces | None = None
        self._id = id
        self._transform = _IDENTITY
        self._rows: list[float] | None = None
        self._visible = True
        self._casts_shadows = True
        self.name = name

    @property
    def id(self) -> int:
        """What `Frame.ids` holds where the object is seen. Objects may share an ID."""
        return self._id

    @id.setter
    def id(self, id: int) -> None:
        number = _arrays.whole_number("id", id, MAX_ID)
        scene = self._owner()
        scene._changed()
        scene._last_id = max(scene._last_id, number)
        self._id = number

    @property
    def transform(self) -> NDArray[np.float64]:
        """The 4x4 matrix from its own coordinates, or from where its file put it, to the world.

        The array is read-only: assign a whole matrix to move the object.
        """
        return self._transform

    @transform.setter
    def transform(self, transform: ArrayLike) -> None:
        matrix = _arrays.affine("transform", transform)
        self._owner()._changed()
        self._place(matrix)

    @property
    def visible(self) -> bool:
        """A hidden object keeps its place in `Scene.objects`, but counts for nothing else."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        is_on = _switch("visible", visible)
        self._owner()._changed()
        self._visible = is_on

    @property
    def casts_shadows(self) -> bool:
        """Whether it casts shadows. They fall on it either way, but for the environment's `fast` ones."""
        return self._casts_shadows

    @casts_shadows.setter
    def casts_shadows(self, casts_shadows: bool) -> None:
        is_on = _switch("casts_shadows", casts_shadows)
        self._owner()._changed()
        self._casts_shadows = is_on

    @property
    def material(self) -> Material | None:
        """What replaces the materials of all its parts. With None they have their own.

        Vertex colours still multiply it.
        """
        return self._material

    @material.setter
    def material(self, material: Material | None) -> None:
        if not isinstance(material, Material | None):
            raise TypeError(f"material must be a rastrum.Material or None, not {type(material).__name__}")
        scene = self._owner()
        content = self._content
        self._looks = content if material is None else content.with_look(material._look, _threads.count())
        self._material = material
        scene._changed()

    @property
    def vertices(self) -> NDArray[np.float64]:
        """The (n, 3) positions that `transform` applies to: a file's are posed, and placed by its nodes."""
        return self._geometry().vertices

    @property
    def faces(self) -> NDArray[np.uint32]:
        """(m, 3) indices of `vertices`. Row t - 1 is the triangle that `Frame.triangles` calls t.

        A line or a point has a row too, in which its last index repeats.
        """
        return self._geometry().faces

    @property
    def uvs(self) -> NDArray[np.float32] | None:
        """The (n, 2) texture coordinates of `vertices`, with (0, 0) at the image's bottom left, or None."""
        return self._geometry().uvs

    def _geometry(self) -> _Faces:
        if (refreshed := self._content.refreshed()) is not None:
            self._content = refreshed
            self._faces = None
        if self._faces is None:
            vertices, faces, uvs = self._content.faces(_threads.count())
            self._faces = _Faces(
                np.frombuffer(vertices, np.float64).reshape(-1, 3),
                np.frombuffer(faces, np.uint32).reshape(-1, 3),
                None if uvs is None else np.frombuffer(uvs, np.float32).reshape(-1, 2),
            )
        return self._faces

    def _place(self, matrix: NDArray[np.float64]) -> None:
        self._transform = matrix
        self._rows = matrix.ravel().tolist()

    def _placement(self, rows: list[float] | None) -> _rastrum._Placement:
        return self._looks, rows, self._id, self._casts_shadows

    def _join(self, scene: Scene | None) -> None:
        # Weak, so that a scene's meshes are freed with it and not by some later garbage collection.
        self._scene = None if scene is None else weakref.ref(scene)

    def _owner(self) -> Scene:
        scene = None if self._scene is None else self._scene()
        if scene is None or self not in scene._members():
            raise AttributeError(f"{self!r} is in no scene, so changing it would do nothing")
        return scene

    def _copy_for(self, scene: Scene) -> Object:
        twin = copy.copy(self)
        twin._join(scene)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A copy is in no scene, until the copy of its scene takes it in."""
        state = {name: getattr(self, name) for name in Object.__slots__ if name != "__weakref__"}
        return state | {"_scene": None, "_faces": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        read_only(self._transform)

    def __repr__(self) -> str:
        return f"<rastrum.Object {self._id} {quoted(self.name)}>"
