"""Times rastrum on a GPU beside OpenGL and pyrender on the same card, up to pictures in the host's memory.

Each case is drawn as a series of large frames and as many small views. All sides prepare their meshes, textures
and shaders before the clock starts. OpenGL also culls and sorts before it starts; rastrum does not.
Exits 1 if a picture differs, a ratio falls short, or pyrender is not there to compare with.
A software driver is refused, unless --software is given to try the script: its times say nothing of a GPU.
"""

import argparse
import dataclasses
import importlib.util
import json
import sys
import tempfile
from pathlib import Path

import case as cases
from case import Case
from compare import psnr, run_json

HERE = Path(__file__).parent
SOFTWARE = ("llvmpipe", "swiftshader", "basic render")
# The width, the height, the frames, and the ratio to OpenGL that is aimed at.
WORKLOADS = [(1920, 1080, 64, 2), (128, 128, 1024, 10)]
PYRENDER_RATIO = 10
HAS_PYRENDER = importlib.util.find_spec("pyrender") is not None


def peer(script: str, case: Case, picture: Path, software: bool) -> dict:
    command = [sys.executable, str(HERE / script), json.dumps(dataclasses.asdict(case)), str(picture)]
    # `run` puts its own Mesa first, which would hide the card's driver.
    return run_json(command, **({} if software else {"LD_LIBRARY_PATH": ""}))


def compare(case: Case, wanted: float, options: argparse.Namespace, out: Path) -> bool:
    theirs, ours = (out / f"{case.name}.{case.width}.{side}.png" for side in ("opengl", "rastrum"))
    own = run_json(
        [options.rastrum, "bench", str(case.path), *case.rastrum_flags(), "--device=gpu", "--json", f"--output={ours}"]
    )
    opengl = peer("opengl_series.py", case, theirs, options.software)
    for device in own["device"], opengl["driver"]:
        if any(name in device.lower() for name in SOFTWARE) and not options.software:
            sys.exit(f"{device} is not a GPU")

    ratio, match = opengl["series_ms"] / own["series_ms"], psnr(theirs, ours)
    holds = ratio >= wanted and match >= case.min_psnr
    line = f"{case.name:20}{case.frames:5} at {case.width:<5}{own['series_ms']:11.1f}{ratio:9.2f}{match:7.1f}"
    if HAS_PYRENDER:
        ratio = (
            peer("pyrender_series.py", case, theirs.with_suffix(".pyrender.png"), options.software)["series_ms"]
            / own["series_ms"]
        )
        holds &= ratio >= PYRENDER_RATIO
        line += f"{ratio:11.2f}"
    print(line, flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="cases to run (default: all that have colour)")
    parser.add_argument("--rastrum", required=True, help="path of the release binary")
    parser.add_argument("--models", type=Path, help="a folder of real models (default: generated scenes alone)")
    parser.add_argument("--frames", type=int, help="the most frames in a series")
    parser.add_argument("--software", action="store_true", help="accept drivers that run on the processor")
    options = parser.parse_args()
    out = Path(tempfile.mkdtemp(prefix="rastrum-gpu-"))

    print(f"pictures in {out}\n{'case':34}{'rastrum ms':>11}{'x OpenGL':>9}{'PSNR':>7}{'x pyrender':>11}")
    verdicts = []
    for case in cases.load(HERE / "cases.toml", options.models):
        if case.shading == "depth" or (options.names and case.name not in options.names):
            continue
        for width, height, frames, wanted in WORKLOADS:
            sized = dataclasses.replace(case, width=width, height=height, frames=min(frames, options.frames or frames))
            verdicts.append(compare(sized, wanted, options, out))
    if not verdicts:
        sys.exit("no case with colour has such a name")
    if not HAS_PYRENDER:
        sys.exit("pyrender is not installed, so the ratio to it is unmeasured")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
