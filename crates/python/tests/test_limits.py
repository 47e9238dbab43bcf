"""Whatever the input, the interpreter lives on, and messages stay short."""

import sys
from pathlib import Path

import numpy as np
import pytest

from rastrum import Material, Mesh, Scene, _rastrum, load, render, render_batch, render_series

MESH = Mesh(np.eye(3), [[0, 1, 2]])
MODEL = "fixtures/gltf/still-life.glb"
LONG = "x" * 100_000
ENDLESS = []
ENDLESS.append(ENDLESS)


def vast(value, *shape):
    """An array that takes no memory."""
    return np.broadcast_to(value, shape)


CASES = {
    "picture as exposure": (lambda: render(MESH, exposure=np.zeros((480, 640, 3))), ValueError),
    "vast background": (lambda: render(MESH, background=vast(0.0, 10**6, 10**6, 3)), ValueError),
    "vast batch": (lambda: render_batch(MESH, intrinsics=np.ones((10**5, 4)), size=4096), MemoryError),
    "list as background": (lambda: render(MESH, background=[[0.5] * 3] * 10**5), ValueError),
    "nested lists": (lambda: render(MESH, eye=[[[1 / 3] * 16] * 16] * 16), ValueError),
    "list in itself": (lambda: render(MESH, eye=ENDLESS), ValueError),
    "vast vector": (lambda: render(MESH, eye=vast(0.0, 10**12)), ValueError),
    "vast empty array": (lambda: render(MESH, eye=vast(0.0, 10**12, 0)), ValueError),
    "vast colour": (lambda: Material(vast(0.0, 10**6, 10**6, 3)), ValueError),
    "long word": (lambda: render(MESH, aa=LONG), ValueError),
    "long keyword": (lambda: render(MESH, **{LONG: 1}), TypeError),
    "long output": (lambda: render(MESH, outputs=LONG), ValueError),
    "long camera": (lambda: render(MESH, camera=LONG), ValueError),
    "long path": (lambda: load(LONG), OSError),
    "long name": (lambda: load(b"?", name=LONG), ValueError),
    "long colour space": (lambda: Mesh(np.eye(3), color_space=LONG), ValueError),
    "long view": (lambda: render(MESH, size=4).view(LONG), ValueError),
    "long object": (lambda: Scene().remove(LONG), ValueError),
    "long text as vertices": (lambda: Mesh(LONG), TypeError),
    "vast integer": (lambda: render(MESH, fov=10**4000), ValueError),
    "vast thread count": (lambda: render(MESH, threads=10**4000), ValueError),
    "vast index": (lambda: render_series(MESH, views=2)[10**4000], IndexError),
    "vast size": (lambda: render(MESH, size=10**9), ValueError),
    "vast vertices": (lambda: Mesh(vast(0.0, 10**12, 3)), MemoryError),
    "vast faces": (lambda: Mesh(np.eye(3), vast(0, 10**12, 3)), MemoryError),
    "vast texture": (lambda: Material(texture=vast(0.0, 10**6, 10**6, 3)), ValueError),
    "frame past max_memory": (lambda: render(MESH, size=4096, max_memory="8M"), MemoryError),
    "frame past the load's": (lambda: render(load(MODEL, max_memory="32M"), size=4096), MemoryError),
    "series past max_memory": (lambda: render_series(MESH, size=4096, max_memory=8 << 20)[0], MemoryError),
}


@pytest.mark.parametrize(("call", "kind"), CASES.values(), ids=CASES)
def test_too_much_is_refused_briefly(call, kind):
    with pytest.raises(kind) as caught:
        call()
    assert len(str(caught.value)) < 1100


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_what_the_system_would_not_grant_is_a_memory_error(in_new_process):
    program = """
        import resource
        import numpy as np
        import rastrum

        rastrum.set_threads(1)
        mesh = rastrum.Mesh(np.eye(3), [[0, 1, 2]])
        rastrum.render(mesh, size=8)
        pages = int(open("/proc/self/statm").read().split()[0])
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + (600 << 20), -1))

        def double_for_ever():
            scene = rastrum.Scene([mesh])
            while True:
                scene = rastrum.Scene([scene, scene])

        for call in (
            lambda: rastrum.render(mesh, size=16384, outputs=("linear", "normals"), max_memory="1T"),
            lambda: rastrum.Mesh(np.broadcast_to(0.0, (15_000_000, 3))),
            lambda: rastrum.Material(texture=np.broadcast_to(np.uint8(0), (8000, 8000, 4))),
            double_for_ever,
        ):
            try:
                call()
            except MemoryError:
                print(rastrum.render(mesh, size=8).color.any())
    """
    assert in_new_process(program).split() == ["True"] * 4


def test_a_panic_is_an_ordinary_exception():
    # No public call is known to panic. This one breaks the promise that the package makes to the library.
    with pytest.raises(RuntimeError, match="a bug in Rastrum"):
        _rastrum.Texture(b"", (2**32 - 1, 2**32 - 1), True, 1)
    assert render(MESH, size=8).color.any()


def test_the_wheel_carries_the_licences():
    from importlib.metadata import distribution

    root = Path(__file__).resolve().parents[3]
    for name in ("LICENSE-APACHE", "LICENSE-MIT"):
        assert distribution("rastrum").read_text(f"licenses/{name}") == (root / name).read_text("utf-8")
