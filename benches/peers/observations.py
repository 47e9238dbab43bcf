"""Times observations for reinforcement learning: `render_batch`, a loop of `render`, and MuJoCo on llvmpipe.

`arm.py` has the scene. Each side counts with its best of nine runs, and MuJoCo with the better of llvmpipe's
threads and none. Exits 1 if a side saw something else, or if the batch falls short of its ratio.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from arm import FRAMES
from compare import HERE, run_json

# MuJoCo's depth is that of one of four samples, so it differs from the pixel centre's along outlines.
LEAST_AGREEMENT = 0.97


def timed(python: str, way: str, *words: str, **environment: str) -> tuple[float, np.ndarray]:
    """The milliseconds for all frames, and their depths."""
    with tempfile.TemporaryDirectory() as folder:
        depth = Path(folder) / "depth.npy"
        result = run_json([python, str(HERE / "arm.py"), way, str(depth), *words], **environment)
        return result["ms"], np.load(depth)


def mujoco() -> tuple[float, np.ndarray]:
    llvmpipe = {"MUJOCO_GL": "egl", "GALLIUM_DRIVER": "llvmpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}
    runs = [timed(sys.executable, "mujoco", **llvmpipe, **threads) for threads in ({}, {"LP_NUM_THREADS": "0"})]
    return min(runs, key=lambda run: run[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", required=True, help="an interpreter that has a release build of the package")
    parser.add_argument("--earlier", help="an interpreter that has an earlier version, whose loop is timed too")
    parser.add_argument("--ratio", type=float, default=3, help="the least ratio to that loop")
    parser.add_argument("keywords", nargs="*", metavar="KEYWORD=VALUE", help="more options, for --python alone")
    options = parser.parse_args()

    sides = {
        "render_batch": timed(options.python, "batch", *options.keywords),
        "a loop of render": timed(options.python, "loop", *options.keywords),
        "MuJoCo on llvmpipe": mujoco(),
    }
    batch_ms, batch_depth = sides["render_batch"]
    failed = False
    if options.earlier:
        sides["the earlier loop"] = timed(options.earlier, "loop")
        failed = sides["the earlier loop"][0] < options.ratio * batch_ms

    print(f"{'':24}{'ms':>10}{'frames/s':>10}{'ratio':>8}{'agree':>8}")
    for name, (ms, depth) in sides.items():
        agreement = np.isclose(depth, batch_depth, rtol=0.02).mean()
        failed |= bool(agreement < LEAST_AGREEMENT)
        print(f"{name:24}{ms:10.1f}{FRAMES / ms * 1e3:10.0f}{ms / batch_ms:8.1f}{agreement:8.1%}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
