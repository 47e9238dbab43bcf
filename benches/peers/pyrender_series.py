"""Draws a case's whole turntable with pyrender on EGL, with its own shaders.

usage: pyrender_series.py CASE_JSON FIRST_FRAME.png   (prints one JSON object)
"""

import json
import os
import sys
import time

import numpy as np
import trimesh
from PIL import Image

from case import Case

os.environ["PYOPENGL_PLATFORM"] = "egl"
np.infty = np.inf  # type: ignore[attr-defined]  # pyrender 0.1.45 uses it, and numpy 2 has dropped it

import pyrender  # noqa: E402


def main() -> None:
    case = Case(**json.loads(sys.argv[1]))
    model = trimesh.load_scene(case.path, process=False)
    scene = pyrender.Scene.from_trimesh_scene(model, bg_color=[0.0, 0.0, 0.0], ambient_light=[case.ambient] * 3)
    sun = pyrender.DirectionalLight(intensity=case.intensity)
    scene.add(sun, pose=trimesh.geometry.align_vectors([0, 0, 1], case.light))
    lens = pyrender.PerspectiveCamera(np.radians(case.fov), case.near, case.far, case.width / case.height)
    camera = scene.add(lens)
    renderer = pyrender.OffscreenRenderer(*case.size)

    # What the case gives is the projection times the inverse of the pose.
    poses = [np.linalg.solve(case.camera(frame)[1], lens.get_projection_matrix()) for frame in range(case.frames)]

    def picture(pose: np.ndarray) -> np.ndarray:
        scene.set_pose(camera, np.vstack([pose[:3], [0, 0, 0, 1]]))
        return renderer.render(scene)[0]

    Image.fromarray(picture(poses[0])).save(sys.argv[2])
    start = time.perf_counter()
    for pose in poses:
        picture(pose)
    print(json.dumps({"series_ms": (time.perf_counter() - start) * 1e3}))


if __name__ == "__main__":
    main()
