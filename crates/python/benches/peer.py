"""Starts pyrender on Mesa's llvmpipe, which needs no GPU and no display."""

import os
import sys
from typing import Any

import numpy as np


def start_pyrender(size: tuple[int, int]) -> tuple[Any, Any]:
    """The module, and a renderer for pictures of this size."""
    os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless")
    # pyrender still uses this name, which numpy 2 dropped.
    vars(np)["infty"] = np.inf
    import pyrender
    from OpenGL import GL

    renderer = pyrender.OffscreenRenderer(*size)
    name = b", ".join(GL.glGetString(key) for key in (GL.GL_RENDERER, GL.GL_VERSION)).decode()
    if "llvmpipe" not in name:
        sys.exit(f"pyrender draws with {name}, not with llvmpipe; EGL_DEVICE_ID picks another device")
    print(f"pyrender {pyrender.__version__} on {name}")
    return pyrender, renderer
