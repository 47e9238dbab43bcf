"""Threads, forks and imports. Most need a process in which nothing has run yet."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import rastrum

START = """
        import os, signal, sys, threading, multiprocessing
        import rastrum
        MODEL = "fixtures/gltf/still-life.glb"
        def picture(source=MODEL, threads=None):
            batch = rastrum.render_batch(source, intrinsics=[(9, 9, 4, 4)] * 3, size=9, threads=threads)
            return rastrum.render(source, size=200, threads=threads).color.tobytes() + batch.color.tobytes()
"""


def test_a_picture_imports_nothing_heavy(in_new_process):
    program = """
        picture()
        print(sorted({"PIL", "ray", "trimesh", "typing_extensions"} & sys.modules.keys()))
    """
    assert in_new_process(START + program) == "[]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_no_more_threads_work_than_were_asked_for(in_new_process):
    program = """
        import numpy as np
        from pathlib import Path
        def workers():
            names = [(task / "comm").read_text().strip() for task in Path("/proc/self/task").iterdir()]
            return sum(name.removeprefix("rastrum-").isdigit() for name in names)

        before = len(os.listdir("/proc/self/task"))
        rastrum.set_threads(1)
        scene = rastrum.load(MODEL)
        scene.info(), scene.bounds
        scene.add(rastrum.Mesh(np.eye(3), colors=np.eye(3), uvs=np.eye(3, 2), texture=np.eye(600)))
        for frame in rastrum.render_series(scene, size=200, views=2, outputs=("color", "depth")):
            frame.save("a.png"), frame.view("depth"), frame._repr_png_()
        # The other one that may have started is the watchdog, which sleeps.
        print(workers(), len(os.listdir("/proc/self/task")) - before <= 2)
    """
    assert in_new_process(START + program).split() == ["1", "True"]


def test_threads_share_a_scene_and_change_no_byte(still_life):
    def picture(threads):
        return rastrum.render(still_life, size=200, shadows=True, threads=threads).color

    with ThreadPoolExecutor(4) as executor:
        for other in executor.map(picture, [None, 1, 2, 3, 4, 5, 6] * 2):
            assert_array_equal(other, picture(1))


@pytest.mark.parametrize("call", ["rastrum.load(MODEL)", "rastrum.render(scene, size=256)"])
def test_other_threads_run_during_a_call(in_new_process, call):
    # With so long an interval, the other thread runs only if the call gives the GIL up.
    program = f"""
        scene = rastrum.load(MODEL)
        sys.setswitchinterval(1000)
        gate, ran = threading.Lock(), []
        gate.acquire()
        threading.Thread(target=lambda: ran.append(gate.acquire())).start()
        gate.release()
        print(ran)
        for _ in range(10_000):
            if not ran:
                {call}
        print(ran)
    """
    assert in_new_process(START + program).split() == ["[]", "[True]"]


@pytest.mark.parametrize("parents_threads", [None, 1, 3])
def test_forked_workers_render(in_new_process, parents_threads):
    program = f"""
        scene = rastrum.load(MODEL, threads={parents_threads})
        expected = picture(scene, {parents_threads}), picture(scene, 2)
        def work(threads):
            return picture(scene, threads), picture(MODEL, threads)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, [None, 1, 2, 3]) == [expected] * 4, work(None) == expected)
    """
    assert in_new_process(START + program) == "True True\n"


def test_a_fork_while_another_thread_draws_its_first_frames(in_new_process):
    program = """
        done = threading.Event()
        def draw():
            while not done.is_set():
                picture()
        thread = threading.Thread(target=draw)
        thread.start()
        children = []
        for _ in range(12):
            child = os.fork()
            if child == 0:
                signal.alarm(120)
                os._exit(0 if picture() == picture(threads=1) else 1)
            children.append(child)
            done.wait(0.001)
        done.set()
        thread.join()
        print({os.waitpid(child, 0)[1] for child in children})
    """
    assert in_new_process(START + program) == "{0}\n"
