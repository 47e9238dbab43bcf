"""Times the command line against itself: threads, many views and batches.

Exits 1 if a ratio falls short.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import case as cases
from compare import HERE, rastrum_ms


def run(*command: object) -> tuple[float, float]:
    """The seconds that a command takes, and its peak memory in MiB."""
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def best(*command: object) -> float:
    return min(run(*command)[0] for _ in range(3))


def threads(binary: str, out: Path, models: Path | None) -> Iterator[tuple[str, float, bool]]:
    for case in cases.load(HERE / "cases.toml", models):
        if case.height == 1080:
            laps = [[rastrum_ms(binary, case, out / "frame.png", count, None) for count in (1, 2)] for _ in range(3)]
            one, two = map(min, zip(*laps, strict=True))
            yield f"{case.name}: two threads over one", one / two, one / two >= 1.85


def views(binary: str, out: Path) -> Iterator[tuple[str, float, bool]]:
    for model in (cases.cached("floor:2048:1", "glb"), cases.cached("knot:100000", "obj")):
        render = binary, "render", model, "--size=512x512", f"--output={out / 'view.png'}"
        share = best(*render, "--turntable=24") / sum(best(*render, f"--azimuth={15 * step}") for step in range(24))
        yield f"{model.name}: 24 views over 24 runs", share, share < 1 / 3


def batches(binary: str, out: Path) -> Iterator[tuple[str, float, bool]]:
    def batch(count: int, threads: int) -> tuple[float, float]:
        inputs, pictures = out / f"models-{count}", out / "pictures"
        inputs.mkdir(exist_ok=True)
        for index in range(count):
            shutil.copy(cases.cached("knot:5000", "glb"), inputs / f"{index}.glb")
        shutil.rmtree(pictures, ignore_errors=True)
        return run(binary, "batch", inputs, "--out-dir", pictures, "--size=512x512", f"--threads={threads}")

    (one, _), (two, small) = (min(batch(100, threads) for _ in range(3)) for threads in (1, 2))
    yield "batch: two threads over one", one / two, one / two >= 1.8
    growth = batch(1000, 2)[1] / small
    yield "batch: memory for 1,000 models over 100", growth, growth < 1.25


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rastrum", required=True, help="path of the release binary")
    parser.add_argument("--models", type=Path, help="a folder of real models (default: generated scenes alone)")
    options = parser.parse_args()
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        binary, out = options.rastrum, Path(folder)
        for checks in (threads(binary, out, options.models), views(binary, out), batches(binary, out)):
            for name, ratio, is_enough in checks:
                print(f"{name:48}{ratio:6.2f}{'' if is_enough else '  short'}", flush=True)
                holds &= is_enough
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())
