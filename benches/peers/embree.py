"""Times rastrum's depth beside Embree's, cast through embreex, and checks that both saw the same.

Both sides get one thread, since embreex casts on one. Embree's tree and each frame's rays are made before the
clock starts. It sees back faces and knows no cut-outs, so a few pixels may differ.
Exits 1 if many do, or if Embree is quicker.
"""

import argparse
import dataclasses
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh
from embreex import mesh_construction, rtcore_scene

import case as cases
from case import Case
from compare import HERE, rastrum_ms

LEAST_AGREEMENT = 0.95


def rays(case: Case, frame: int) -> tuple[np.ndarray, np.ndarray]:
    """One from the eye through each pixel's centre. Each is 1 long along the view axis, so its `t` is the depth."""
    eye, view_projection = case.camera(frame)
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side * 2 - 1 for side in case.size))
    clip = np.column_stack([x.ravel(), -y.ravel(), np.ones(x.size)])
    directions = clip @ np.linalg.inv(view_projection[[0, 1, 3], :3]).T
    return np.tile(eye.astype("f4"), (x.size, 1)), directions.astype("f4")


def embree(case: Case) -> tuple[float, np.ndarray]:
    """The mean time of a frame, each with the better of two, and the depth of frame 0."""
    mesh = trimesh.load_scene(case.path, process=False).to_mesh()
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, mesh.vertices.astype("f4"), mesh.faces.astype("i4"))

    def cast(frame: int) -> tuple[float, np.ndarray]:
        origins, directions = rays(case, frame)
        start = time.perf_counter()
        depth = scene.run(origins, directions, query="DISTANCE")
        return (time.perf_counter() - start) * 1e3, depth

    _, depth = cast(0)  # builds the tree
    mean = statistics.mean(min(cast(frame)[0], cast(frame)[0]) for frame in range(case.frames))
    return mean, np.where(depth < case.far, depth, 0).reshape(case.height, case.width)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", help="cases to run, for their models and cameras")
    parser.add_argument("--rastrum", required=True, help="path of the release binary")
    parser.add_argument("--models", type=Path, help="a folder of real models")
    options = parser.parse_args()
    known = {case.name: case for case in cases.load(HERE / "cases.toml", options.models)}
    if missing := set(options.names) - set(known):
        parser.error(f"no such case, or no model for it: {', '.join(sorted(missing))}")

    failed = False
    print(f"{'case':24}{'Embree ms':>12}{'rastrum ms':>12}{'ratio':>8}{'agree':>8}")
    for name in options.names:
        case = dataclasses.replace(known[name], shading="depth", samples=1, width=640, height=480)
        peer, theirs = embree(case)
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder) / "depth.png"
            own = rastrum_ms(options.rastrum, case, picture, threads=1, simd=None)
            ours = np.load(picture.with_suffix(".npy"))
        agreement = np.isclose(ours, theirs, rtol=1e-2).mean()
        failed |= bool(agreement < LEAST_AGREEMENT) or peer < own
        print(f"{name:24}{peer:12.2f}{own:12.2f}{peer / own:8.1f}{agreement:8.1%}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
