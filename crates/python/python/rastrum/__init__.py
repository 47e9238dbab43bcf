"""Renders 3D models to numpy arrays, with no GPU, display or OpenGL.

scene = rastrum.load("chair.glb")
frame = rastrum.render(scene, size=(640, 480), outputs=("color", "depth"))
frame.color  # uint8, 480 x 640 x 4
frame.depth  # float32, 480 x 640
"""

from ._batch import Batch, render_batch
from ._frame import Frame
from ._keywords import Camera, Options
from ._mesh import Material, Mesh
from ._object import Object
from ._rastrum import VERSION, LoadError
from ._render import Series, render, render_series
from ._scene import ModelWarning, Scene, load
from ._show import show
from ._sighting import Sighting
from ._threads import set_threads

__version__ = VERSION

__all__ = [
    "Batch",
    "Camera",
    "Frame",
    "LoadError",
    "Material",
    "Mesh",
    "ModelWarning",
    "Object",
    "Options",
    "Scene",
    "Series",
    "Sighting",
    "load",
    "render",
    "render_batch",
    "render_series",
    "set_threads",
    "show",
]
