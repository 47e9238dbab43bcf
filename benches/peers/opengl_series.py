"""Draws a case's whole turntable with OpenGL, and reads each frame back while the next is drawn.

usage: opengl_series.py CASE_JSON FIRST_FRAME.png   (prints one JSON object)
"""

import json
import sys
import time

import numpy as np

from case import Case
from llvmpipe import Renderer


def series_ms(renderer: Renderer, prepass: bool) -> float:
    case = renderer.case
    pixels = np.empty((case.height, case.width, 4), "u1")
    buffers = [renderer.gl.buffer(reserve=pixels.nbytes) for _ in range(2)]
    seconds = 0.0
    for frame in range(case.frames + 1):
        plan = renderer.plan(frame)
        start = time.perf_counter()
        if frame < case.frames:
            renderer.draw(plan, prepass)
            renderer.resolved.read_into(buffers[frame % 2], components=4)
        if frame > 0:
            buffers[(frame - 1) % 2].read_into(pixels)
        seconds += time.perf_counter() - start
    return seconds * 1e3


def main() -> None:
    renderer = Renderer(Case(**json.loads(sys.argv[1])))
    # The first lap of each kind compiles its shaders.
    best = min(series_ms(renderer, prepass) for prepass in (True, True, False, False))
    renderer.frame_ms(0, False)
    renderer.picture().save(sys.argv[2])
    print(json.dumps({"series_ms": best, "driver": renderer.gl.info["GL_RENDERER"]}))


if __name__ == "__main__":
    main()
