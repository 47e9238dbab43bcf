"""Times the whole job, model file to 512x512 PNG, for rastrum and for F3D on llvmpipe.

rastrum runs with its defaults and is timed as a whole process. F3D runs with anti-aliasing and tone
mapping on and a warm shader cache, and is timed without Python's start-up or its own import.
Exits 1 if a ratio falls short.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from case import cached

GENERATED = [
    ("floor:2048:1", "glb"),
    ("crowd:200:1", "glb"),
    *(("knot:100000", kind) for kind in ("obj", "ply", "stl")),
]
SUFFIXES = {".gltf", ".glb", ".obj", ".ply", ".stl", ".3mf", ".fbx", ".dae", ".off"}
F3D = """
import os, sys, time, f3d
start = time.perf_counter()
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_egl()
engine.options.update({"render.effect.antialiasing.mode": "fxaa", "render.effect.tone_mapping": True})
engine.window.size = 512, 512
engine.scene.add(sys.argv[1])
engine.window.render_to_image(no_background=True).save(sys.argv[2])
print(time.perf_counter() - start, flush=True)
os._exit(0)
"""


def f3d_seconds(model: Path, picture: Path) -> float:
    done = subprocess.run([sys.executable, "-c", F3D, model, picture], check=True, stdout=subprocess.PIPE, text=True)
    return float(done.stdout.split()[-1])


def rastrum_seconds(binary: str, model: Path, picture: Path) -> float:
    start = time.perf_counter()
    subprocess.run(
        [binary, "render", model, "--size=512x512", f"--output={picture}"], check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="files and folders (default: generated models)")
    parser.add_argument("--rastrum", help="path of the release binary (without it, only F3D is timed)")
    parser.add_argument("--each", type=float, default=3, help="ratio that every model must reach")
    parser.add_argument("--mean", type=float, default=8, help="geometric mean that the ratios must reach")
    options = parser.parse_args()
    out = Path(tempfile.mkdtemp(prefix="rastrum-thumbnail-"))

    named = [path for model in options.models for path in (sorted(model.rglob("*")) if model.is_dir() else [model])]
    models = (
        [path for path in named if path.suffix.lower() in SUFFIXES]
        if options.models
        else [cached(*model) for model in GENERATED]
    )

    ratios = []
    print(f"pictures in {out}\n{'model':32}{'F3D ms':>10}{'rastrum ms':>12}{'ratio':>8}")
    for model in models:
        peer = min(f3d_seconds(model, out / f"{model.name}.f3d.png") for _ in range(3))
        print(f"{model.name:32}{peer * 1e3:10.0f}", end="" if options.rastrum else "\n", flush=True)
        if options.rastrum:
            own = min(rastrum_seconds(options.rastrum, model, out / f"{model.name}.rastrum.png") for _ in range(3))
            ratios.append(peer / own)
            print(f"{own * 1e3:12.0f}{peer / own:8.1f}", flush=True)
    if not ratios:
        return 0
    mean = statistics.geometric_mean(ratios)
    print(f"geometric mean {mean:.1f}x, worst {min(ratios):.1f}x")
    return int(mean < options.mean or min(ratios) < options.each)


if __name__ == "__main__":
    sys.exit(main())
