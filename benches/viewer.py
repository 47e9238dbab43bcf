"""Drags a model round in the real window, and then leaves it alone.

    python3 benches/viewer.py target/release/rastrum helmet.glb [FLAG...]

It needs Linux, Xvfb and xdotool, which share the cores with the viewer. It takes about 15 seconds, and exits
with 1 unless the drag ran at the screen's 60 frames a second at full size and the still view never woke.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

SIZE = [1280, 720]
DRAG_SECONDS = 6
STILL_SECONDS = 5
# Twice the screen's rate, as a mouse reports.
MOVES_PER_SECOND = 125
# The clock's and the drag's ends cost a frame or so.
LEAST_RATE = 59.5


def xdotool(words: str) -> bytes:
    return subprocess.run(["xdotool", *words.split()], check=False, stdout=subprocess.PIPE).stdout


def processor_use(pid: int) -> tuple[float, int]:
    """The milliseconds that a process's threads have run, and how often they were woken."""
    rows = [path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return sum(int(row[0]) for row in rows) / 1e6, sum(int(row[2]) for row in rows)


def drag() -> None:
    count = DRAG_SECONDS * MOVES_PER_SECOND
    moves = (f"mousemove {260 + step} 360 sleep {1 / MOVES_PER_SECOND}" for step in range(count))
    xdotool(f"mousemove 250 360 mousedown 1 {' '.join(moves)} mouseup 1")


def measure(viewer: subprocess.Popen[str]) -> bool:
    start = time.monotonic()
    # xdotool's own `--sync` looks only twice a second.
    while not xdotool("search --onlyvisible --name Rastrum$"):
        if viewer.poll() is not None:
            sys.exit("the viewer has ended")
        time.sleep(0.01)
    print(f"window      after {time.monotonic() - start:.2f} s at most")

    assert viewer.stdout is not None
    events = map(json.loads, viewer.stdout)
    first = next(event for event in events if event["event"] != "opened")
    if first["event"] == "failed":
        sys.exit(first["error"])
    print(f"picture     {first['at_ms']:.0f} ms after the start")

    frames: list[dict[str, Any]] = []
    threading.Thread(target=frames.extend, args=[events], daemon=True).start()
    before = processor_use(viewer.pid)
    drag()
    busy = (processor_use(viewer.pid)[0] - before[0]) / len(frames)
    # The first frames are drafts if the very first was slow.
    moving = frames[2:]
    rate = (len(moving) - 1) / (moving[-1]["at_ms"] - moving[0]["at_ms"]) * 1e3
    drafts = sum(frame["size"] != SIZE for frame in moving)
    times = [frame["frame_ms"] for frame in moving]
    print(f"dragging    {rate:.1f} frames a second; {drafts} of {len(moving)} were drafts")
    print(f"a frame     {statistics.median(times):.1f} ms in the median, {max(times):.1f} ms at most")
    print(f"processor   {busy:.1f} ms a frame, summed over the viewer's threads")

    time.sleep(2)
    before = processor_use(viewer.pid)
    time.sleep(STILL_SECONDS)
    after = processor_use(viewer.pid)
    print(
        f"still       {after[0] - before[0]:.3f} ms and {after[1] - before[1]} wakings in {STILL_SECONDS} s"
    )
    return rate >= LEAST_RATE and drafts == 0 and after == before


def main(rastrum: str, *arguments: str) -> bool:
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    view = [rastrum, "view", *arguments, "--json", "--size", f"{SIZE[0]}x{SIZE[1]}"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            with subprocess.Popen(view, stdout=subprocess.PIPE, text=True) as viewer:
                try:
                    return measure(viewer)
                finally:
                    viewer.terminate()
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) < 3 else not main(*sys.argv[1:]))
