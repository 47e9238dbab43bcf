"""The arrays of one picture."""

from __future__ import annotations

import io
import os
import warnings
from typing import TYPE_CHECKING, Any, cast, get_args

import numpy as np

from . import _rastrum, _threads
from ._arrays import with_alpha
from ._given import plain
from ._keywords import Output
from ._messages import quoted
from ._read_only import ReadOnlyDict, read_only
from ._sighting import Sighting, sighting_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import NDArray

    from ._keywords import Camera, Path

# Up to here, a 32-bit float holds every whole number.
_LARGEST_EXACT_FLOAT = 2**24


def missing_attribute(holder: str, name: str) -> AttributeError:
    """The error for what a frame or a batch lacks. For an output, it says how to get it."""
    hint = f": add {name!r} to `outputs`" if name in get_args(Output) else ""
    return AttributeError(f"the {holder} has no {quoted(name)}{hint}")


class Frame:
    """The outputs that were asked for, each with its top row first. No later call changes them.

    All but the two kinds of colour are sampled at pixel centres, are never anti-aliased, and are 0
    where nothing is drawn. An output may be changed in place, or replaced by an array of the same shape
    and type; all else is read-only.

    Attributes:
        outputs: The names of the arrays that the frame has.
        color: (h, w, 4) tone-mapped sRGB with straight alpha.
        linear: (h, w, 4) linear light that is not tone mapped, with premultiplied alpha.
        depth: (h, w) distance along the view axis in the model's units; from the eye, in a fisheye or
            a panorama.
        normals: (h, w, 3) unit normals in world space, on the side that faces the eye.
        ids: (h, w) `Object.id`.
        triangles: (h, w) 1 + the number of the triangle within its object.
        barycentrics: (h, w, 3) weights of that triangle's corners.
        positions: (h, w, 3) points in the world.
        object_coordinates: (h, w, 3) points in the coordinates of their own meshes.
        uvs: (h, w, 2) texture coordinates, with (0, 0) at the image's bottom left.
        flow: (h, w, 2) pixels right and down to where each point was in the `previous` frame.
        attributes: (h, w, c) `Mesh` attributes.
        objects: A `Sighting` by the ID of each object that lies in the picture, hidden or not.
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
    objects: Mapping[int, Sighting]
    outputs: tuple[str, ...]
    _pose: list[float]
    _lens: dict[str, list[float]]
    _moment: _rastrum.Moment | None

    def __init__(self, drawn: _rastrum._Drawn) -> None:
        buffers, (pose, lens, objects, moment) = drawn
        arrays = {name: np.asarray(buffer) for name, buffer in buffers if buffer is not None}
        self.__dict__.update(arrays, outputs=tuple(arrays), _pose=pose, _lens=dict(lens), _moment=moment)
        if objects is not None:
            sightings = [sighting_of(native, self.size) for native in objects]
            self.__dict__["objects"] = ReadOnlyDict({sighting.id: sighting for sighting in sightings})

    # A type checker that saw these would accept every misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise missing_attribute("frame", name)

        def __setattr__(self, name, value):
            if name not in self.outputs:
                raise AttributeError(f"only a frame's outputs can be assigned, not {quoted(name)}")
            old = getattr(self, name)
            if not isinstance(value, np.ndarray) or (value.shape, value.dtype) != (old.shape, old.dtype):
                raise ValueError(f"{name} must stay an array of {old.dtype} with the shape {old.shape}")
            self.__dict__[name] = value

        def __delattr__(self, name):
            raise AttributeError("a frame's attributes cannot be deleted")

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        height, width = getattr(self, self.outputs[0]).shape[:2]
        return width, height

    @property
    def pose(self) -> NDArray[np.float64]:
        """The 4x4 matrix from the camera to the world, in OpenCV's axes: +X right, +Y down, +Z ahead."""
        return read_only(np.reshape(self._pose, (4, 4)).T.copy())

    @property
    def intrinsics(self) -> NDArray[np.float64] | None:
        """OpenCV's 3x3 K, with pixel centres at whole coordinates. None for parallel views and panoramas."""
        if "intrinsics" not in self._lens:
            return None
        fx, fy, cx, cy, skew = self._lens["intrinsics"]
        return read_only(np.array([[fx, skew, cx], [0, fy, cy], [0, 0, 1]]))

    @property
    def camera(self) -> Camera:
        """The keywords that show any scene from this frame's point of view.

        They leave out `near` and `far`, which are fitted to each scene.
        """
        lens: dict[str, object] = {name: tuple(numbers) for name, numbers in self._lens.items()}
        if "intrinsics" in lens:
            lens["intrinsics"] = self.intrinsics
        elif "orthographic" in lens:
            lens["orthographic"] = self._lens["orthographic"][0]
        else:
            lens["panorama"] = True
        return cast("Camera", ReadOnlyDict(pose=self.pose, axes="opencv", **lens))

    def view(self, output: Output | None = None) -> NDArray[np.uint8]:
        """An output as an (h, w, 4) picture to look at; the frame's first, unless one is named."""
        picture = _rastrum.view(self._pixels(output), _threads.count())
        return np.frombuffer(picture, np.uint8).reshape(*self.size[::-1], 4).copy()

    def save(self, path: Path, output: Output | None = None, *, depth_scale: float | None = None) -> None:
        """Writes an output in the format that the path's extension names.

        .npy and .exr get the values. PNG, JPEG, WebP and GIF get the `view`, a picture to look at.

        Args:
            output: The frame's first, unless it is given; for .exr the linear colour, if it has that.
            depth_scale: Writes depth as a 16-bit PNG, with so many steps in one unit: 1000 gives
                millimetres for a model in metres. A depth that does not fit is 0, with a warning.
        """
        extension = os.path.splitext(os.fsdecode(path))[1].lower()
        if depth_scale is not None:
            if extension != ".png" or output not in (None, "depth"):
                raise ValueError("depth_scale is for saving depth to a .png file")
            scale = plain("depth_scale", depth_scale)
            if warning := _rastrum.save_depth_png(self._pixels("depth"), path, scale, _threads.count()):
                warnings.warn(warning, RuntimeWarning, stacklevel=2)
            return

        if output is None and extension == ".exr" and "linear" in self.outputs:
            output = "linear"
        name = self._chosen(output)

        if extension == ".npy" and name == "color":
            # The library writes no arrays of bytes.
            file = io.BytesIO()
            np.save(file, getattr(self, name))
            _rastrum.write(file.getvalue(), path)
        elif extension == ".exr" and name not in ("color", "linear", "depth"):
            _rastrum.save(("linear", self.size, self._as_channels(name).tobytes()), path, _threads.count())
        else:
            _rastrum.save(self._pixels(name), path, _threads.count())

    def _as_channels(self, name: str) -> NDArray[np.float32]:
        """An output's values as RGB, with an alpha of 1. A single number fills all three channels."""
        values = np.atleast_3d(getattr(self, name))
        if values.shape[-1] > 3:
            raise ValueError(f"an EXR file takes three channels, and {name} has more: save them as .npy")
        if values.shape[-1] == 2:
            values = np.pad(values, [(0, 0), (0, 0), (0, 1)])
        if values.dtype == np.uint32 and values.max() > _LARGEST_EXACT_FLOAT:
            raise ValueError(
                f"{name} above {_LARGEST_EXACT_FLOAT} do not fit EXR's floats: save them as .npy"
            )
        return with_alpha(values.astype(np.float32), 1)

    def _chosen(self, output: str | None) -> str:
        name = output or self._shown() or "linear"
        if name not in self.outputs:
            raise ValueError(f"output must be one of the frame's {self.outputs}, not {quoted(name)}")
        return name

    def _pixels(self, output: str | None) -> tuple[str, tuple[int, int], bytes]:
        name = self._chosen(output)
        array = getattr(self, name)
        # The bytes, the library's copy of them, and the picture or the file that it makes.
        _rastrum.require_memory(f"encoding {name}", 4 * array.nbytes)
        return name, self.size, array.tobytes()

    def _shown(self) -> str | None:
        return next((name for name in self.outputs if name != "linear"), None)

    def _repr_png_(self) -> Any:
        return self._shown() and _rastrum.png(self._pixels(None), _threads.count())

    def __repr__(self) -> str:
        return f"<rastrum.Frame {self.size[0]}x{self.size[1]} with {', '.join(self.outputs)}>"


def moment_of(previous: object) -> _rastrum.Moment:
    """What an earlier frame keeps of its scene and its camera."""
    if not isinstance(previous, Frame):
        raise TypeError(f"previous must be a rastrum.Frame, not {type(previous).__name__}")
    if previous._moment is None:
        raise ValueError("previous was pickled, and so no longer knows its scene")
    return previous._moment


def require_same_size(previous: tuple[int, ...], size: tuple[int, ...]) -> None:
    if previous != size:
        raise ValueError(f"previous has the size {previous}, and this frame {size}")
