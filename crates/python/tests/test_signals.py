"""Ctrl-C ends a call that is under way, and harms nothing."""

import pytest

START = """
        import os, resource, signal, threading
        import numpy as np
        import rastrum

        signal.signal(signal.SIGINT, signal.default_int_handler)
        def send_soon():
            threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()

        def veils(count):
            corners = np.tile([[-9.0, -9, 0], [9, -9, 0], [0, 9, 0]], (count, 1))
            corners[:, 2] = np.arange(3 * count) // 3 / -count
            material = rastrum.Material(opacity=0.001)
            return rastrum.load(rastrum.Mesh(corners, np.arange(3 * count).reshape(-1, 3), material=material))

        # Each pixel is shaded for every veil and every light.
        VIEW = {"eye": (0, 0, 3), "target": (0, 0, 0), "light": [("point", (0, 0, 1), 0.01)] * 16}
"""


@pytest.mark.parametrize("threads", [1, None])
@pytest.mark.parametrize(
    "call",
    [
        "rastrum.render(scene, size=360, aa='ssaa16', **VIEW)",
        "rastrum.render(scene, size=2048, aa='ssaa4', **VIEW)",
        "rastrum.render_series(scene, size=360, aa='ssaa16', **VIEW)[0]",
        "rastrum.render_batch(scene, transforms=[[np.eye(4)]] * 500, size=64, aa='ssaa16', **VIEW)",
    ],
)
def test_ctrl_c_ends_a_frame(in_new_process, call, threads):
    # Left alone, each of these frames would take the processor for minutes, and the system would end the
    # process. The fork waits for the frame's threads, so they must have stopped too.
    program = f"""
        rastrum.set_threads({threads})
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        scene = veils(1000)
        before = rastrum.render(scene, size=2, **VIEW).color
        try:
            send_soon()
            {call}
        except KeyboardInterrupt:
            if os.fork() == 0:
                os._exit(0)
            print(np.array_equal(rastrum.render(scene, size=2, **VIEW).color, before))
    """
    assert in_new_process(START + program) == "True\n"


def test_a_handler_runs_during_a_load(in_new_process):
    # The model is read before its library is, so only a handler that runs meanwhile can take that away.
    program = """
        import warnings
        triangle = "v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf -1 -2 -3\\n"
        with open("a.obj", "w") as file:
            file.write("mtllib a.mtl\\nusemtl a\\n" + triangle * 1_000_000)
        open("a.mtl", "w").write("newmtl a\\n")

        signal.signal(signal.SIGALRM, lambda *_: os.remove("a.mtl"))
        with warnings.catch_warnings(record=True) as caught:
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            rastrum.load("a.obj", threads=1)
        print(any("a.mtl" in str(warning.message) for warning in caught))
    """
    assert in_new_process(START + program) == "True\n"


def test_a_handler_that_raises_nothing_leaves_a_slow_frame_whole(in_new_process):
    program = """
        from concurrent.futures import ThreadPoolExecutor
        scene = veils(300)
        def picture():
            return rastrum.render(scene, size=256, threads=1, **VIEW).color

        signal.signal(signal.SIGINT, lambda *_: print("handled"))
        send_soon()
        print(np.array_equal(picture(), ThreadPoolExecutor().submit(picture).result()))
    """
    assert in_new_process(START + program).split() == ["handled", "True"]


def test_ctrl_c_interrupts_a_series(in_new_process):
    program = """
        MODEL = "fixtures/gltf/still-life.glb"
        series = rastrum.render_series(MODEL, size=512, cameras=[{}] * 10, outputs="depth")
        endless = rastrum.render_series(MODEL, size=512, eye=(0, 1, 5), turntable=1_000_000)
        try:
            send_soon()
            sum(map(bool, endless))
        except KeyboardInterrupt:
            print("interrupted", series[9].depth.any())
    """
    assert in_new_process(START + program) == "interrupted True\n"
