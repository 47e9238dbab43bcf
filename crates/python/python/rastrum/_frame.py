"""The arrays of one picture."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _rastrum, _threads

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._keywords import Camera, Output, Path


class Frame:
    """The outputs that were asked for, each with its top row first. No later call changes them.

    All but the two kinds of colour are sampled at pixel centres, are never anti-aliased, and are 0
    where nothing is drawn.

    Attributes:
        outputs: The names of the arrays that the frame has.
        color: (h, w, 4) tone-mapped sRGB with straight alpha.
        linear: (h, w, 4) linear light that is not tone mapped, with premultiplied alpha.
        depth: (h, w) distance along the view axis, in the model's units.
        normals: (h, w, 3) unit normals in world space, on the side that faces the eye.
        ids: (h, w) `Object.id`.
        triangles: (h, w) 1 + the number of the triangle within its object.
        barycentrics: (h, w, 3) weights of that triangle's corners.
    """

    color: NDArray[np.uint8]
    linear: NDArray[np.float32]
    depth: NDArray[np.float32]
    normals: NDArray[np.float32]
    ids: NDArray[np.uint32]
    triangles: NDArray[np.uint32]
    barycentrics: NDArray[np.float32]

    def __init__(self, drawn: _rastrum._Drawn) -> None:
        buffers, self._pose, self._lens = drawn
        arrays = {name: np.asarray(buffer) for name, buffer in buffers if buffer is not None}
        self.outputs = tuple(arrays)
        self.__dict__.update(arrays)

    # A type checker that saw this would accept every misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            hint = f": add {name!r} to `outputs`" if name in Frame.__annotations__ else ""
            raise AttributeError(f"the frame has no {name}{hint}")

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        height, width = getattr(self, self.outputs[0]).shape[:2]
        return width, height

    @property
    def pose(self) -> NDArray[np.float64]:
        """The 4x4 matrix from the camera to the world, in OpenCV's axes: +X right, +Y down, +Z ahead."""
        return np.reshape(self._pose, (4, 4)).T.copy()

    @property
    def intrinsics(self) -> NDArray[np.float64] | None:
        """OpenCV's 3x3 K, where whole coordinates are pixel centres; None for an orthographic view."""
        kind, numbers = self._lens
        if kind != "intrinsics":
            return None
        fx, fy, cx, cy = numbers
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    @property
    def camera(self) -> Camera:
        """The keywords that show any scene from this frame's point of view.

        They leave out `near` and `far`, which are fitted to each scene.
        """
        if self.intrinsics is None:
            return {"pose": self.pose, "axes": "opencv", "orthographic": self._lens[1][0]}
        return {"pose": self.pose, "axes": "opencv", "intrinsics": self.intrinsics}

    def view(self, output: Output | None = None) -> NDArray[np.uint8]:
        """An output as an (h, w, 4) picture to look at; the frame's first, unless one is named."""
        picture = _rastrum.view(self._pixels(output), _threads.count())
        return np.frombuffer(picture, np.uint8).reshape(*self.size[::-1], 4).copy()

    def save(self, path: Path, output: Output | None = None) -> None:
        """Writes the `view` of an output as PNG, JPEG, WebP, GIF or EXR, by the path's extension.

        An EXR file gets the linear colour, if the frame has it. For exact values use `numpy.save`.
        """
        if output is None and "linear" in self.outputs and os.fspath(path).lower().endswith(".exr"):
            output = "linear"
        _rastrum.save(self._pixels(output), path, _threads.count())

    def _pixels(self, output: str | None) -> tuple[str, tuple[int, int], bytes]:
        name = output or self._shown() or "linear"
        if name not in self.outputs:
            raise ValueError(f"output must be one of the frame's {self.outputs}, not {name!r}")
        return name, self.size, getattr(self, name).tobytes()

    def _shown(self) -> str | None:
        return next((name for name in self.outputs if name != "linear"), None)

    def _repr_png_(self) -> Any:
        return self._shown() and _rastrum.png(self._pixels(None), _threads.count())

    def __repr__(self) -> str:
        return f"<rastrum.Frame {self.size[0]}x{self.size[1]} with {', '.join(self.outputs)}>"
