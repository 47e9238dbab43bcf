"""A batch has the bytes of a loop."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from trimesh.transformations import euler_matrix

import rastrum
from rastrum import Batch, Mesh, Scene, _keywords, render, render_batch

ARRAYS = set(get_args(_keywords.Output)) - {"objects"}
# No file has attributes.
EVERYTHING = sorted(ARRAYS - {"attributes"})
FRAMES = 5
TILE = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])


def rigid(*shape):
    random = np.random.default_rng(shape)
    matrices = np.array([euler_matrix(*angles) for angles in random.normal(0, 0.2, (np.prod(shape), 3))])
    matrices[:, :3, 3] = random.normal(0, 0.4, (len(matrices), 3))
    return matrices.reshape(*shape, 4, 4)


def loop(scene, transforms=None, stacks=(), **options):
    scene = copy.copy(scene)
    for index in range(FRAMES):
        if transforms is not None:
            for item, matrix in zip(scene.objects, transforms[index], strict=True):
                item.transform = matrix
        yield render(scene, **options, **{name: stack[index] for name, stack in dict(stacks).items()})


def assert_same(batch, frames):
    frames = list(frames)
    assert len(batch) == len(frames) and batch.outputs == frames[0].outputs
    for name in (*batch.outputs, "pose"):
        assert_array_equal(
            getattr(batch, name), np.stack([getattr(one, name) for one in frames]), strict=True
        )
    for index, frame in enumerate(frames):
        assert_array_equal(batch[index].intrinsics, frame.intrinsics)
    assert not np.array_equal(batch.color[0], batch.color[1])


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"eye": (1, 3, 8), "shadows": True, "ground_shadow": True, "aa": "ssaa4"},
        {"camera": "front", "headlight": True, "background": np.eye(4)},
        {"orthographic": 9, "kd_map": "marble", "points": False},
        {"vertex_normals": "angle", "lines": False, "size": (600, 500)},
    ],
)
def test_moved_objects(still_life, options, threads):
    still_life.add(Mesh(np.eye(3), lines=[[0, 1], [1, 2]]))
    still_life.add(Mesh(np.random.default_rng(0).random((300, 3))), rigid(1)[0])
    still_life.add(TILE).visible = False
    still_life.add(Scene([TILE, Mesh(np.eye(3), [[0, 1, 2]])]))
    before = [item.transform for item in still_life.objects]
    transforms = rigid(FRAMES, len(before))
    options = {"size": (40, 30), "outputs": EVERYTHING} | options

    batch = render_batch(still_life, transforms=transforms, threads=threads, **options)
    assert_same(batch, loop(still_life, transforms, **options))
    assert_array_equal([item.transform for item in still_life.objects], before)


@pytest.mark.parametrize("matrices", [True, False])
def test_cameras_of_their_own(matrices):
    scene = Scene()
    scene.add(rastrum.load("fixtures/gltf/still-life.glb"), [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 9]])
    poses = rigid(FRAMES).astype(np.float32)
    # This frame is lit with -y up, and the others are not.
    poses[2] = np.eye(4)
    lenses = [(40 + index, 41, 20, 15.5) for index in range(FRAMES)]
    stacks = {"pose": poses[:, :3], "intrinsics": lenses}
    if matrices:
        stacks = {"pose": poses, "intrinsics": [[[a, 0, x], [0, b, y], [0, 0, 1]] for a, b, x, y in lenses]}

    options = {"size": (40, 30), "axes": "opencv", "outputs": ("color", "depth")}
    batch = render_batch(scene, **stacks, **options)
    assert_same(batch, loop(scene, stacks=stacks, **options))
    assert batch.intrinsics[:, 0, 0].tolist() == [40, 41, 42, 43, 44]


def test_a_file_is_posed_for_all_frames():
    options = {"size": 24, "time": 0.5, "eye": (0, 1, 9)}
    stacks = {"intrinsics": [(30 + 9 * index, 30, 12, 12) for index in range(FRAMES)]}
    arm = rastrum.load("fixtures/gltf/arm.gltf")
    assert_same(render_batch(arm, **stacks, **options), loop(arm, stacks=stacks, **options))


def test_the_callers_arrays_are_drawn_into():
    options = {"transforms": rigid(FRAMES, 1), "size": (8, 6)}
    expected = render_batch(TILE, outputs=("color", "depth"), **options)

    replay = np.full((FRAMES, 3, 6, 8, 4), 7, np.uint8)
    step = replay[::-1, 1]
    batch = render_batch(TILE, outputs=("color", "depth"), out={"color": step}, **options)
    assert batch.color is step
    assert_same(batch, expected)
    assert_array_equal(replay[:, [0, 2]], 7)

    batch.depth *= 0
    assert render_batch(TILE, out=batch, **options).depth is batch.depth
    assert_same(batch, expected)


def test_a_batch_is_a_sequence_of_frames_that_no_later_call_touches():
    batch = render_batch(TILE, transforms=rigid(FRAMES, 1), size=(8, 6))
    assert repr(batch) == "<rastrum.Batch of 5 frames, 8x6 with color>"
    assert ARRAYS.issubset(Batch.__annotations__)
    assert_same(pickle.loads(pickle.dumps(batch)), batch)

    last = batch[-1]
    expected = last.color.copy()
    assert np.shares_memory(last.color, batch.color)
    del batch
    render_batch(TILE, transforms=rigid(FRAMES, 1), size=(8, 6), background="#ff0000")
    assert_array_equal(last.color, expected)


def test_threads_draw_batches_at_once(still_life):
    def colors(threads):
        transforms = rigid(FRAMES, len(still_life.objects))
        return render_batch(still_life, transforms=transforms, size=32, shadows=True, threads=threads).color

    with ThreadPoolExecutor(4) as executor:
        for other in executor.map(colors, [None, 1, 2, 3] * 2):
            assert_array_equal(other, colors(1))


def spoilt(array, index, value=np.nan):
    array = np.array(array, float)
    array[index] = value
    return array


TWO = rigid(2, 1)
K = np.tile(np.eye(3), (2, 1, 1))
COLOR = np.zeros((2, 4, 4, 4), np.uint8)
CASES = [
    ({}, ValueError, "needs transforms, or joints, a pose or intrinsics for each frame"),
    ({"transforms": TWO[:, 0]}, ValueError, "transforms must have the shape (B, 1, 4, 4)"),
    ({"transforms": rigid(2, 3)}, ValueError, "not (2, 3, 4, 4)"),
    ({"transforms": TWO[:0]}, ValueError, "transforms must have at least one frame"),
    ({"transforms": spoilt(TWO, (1, 0, 2, 2))}, ValueError, "transforms[1, 0] must be finite"),
    ({"transforms": TWO.swapaxes(2, 3)}, ValueError, "the last row of transforms[0, 0]"),
    ({"transforms": np.broadcast_to(np.eye(4), (10**12, 1, 4, 4))}, MemoryError, "transforms would take"),
    (
        {"transforms": TWO, "pose": rigid(3), "axes": "opencv"},
        ValueError,
        "transforms has 2 frames, but pose",
    ),
    ({"transforms": TWO, "views": 2}, TypeError, "render_series() takes 'views'"),
    ({"transforms": TWO, "size": 4096, "max_memory": "8M"}, MemoryError, "max_memory"),
    ({"pose": rigid(2)}, ValueError, "pose needs axes"),
    ({"pose": rigid(2), "axes": "opencv", "eye": (1, 2, 3)}, ValueError, "eye cannot go with pose"),
    ({"pose": K, "axes": "opencv"}, ValueError, "pose must have the shape (B, 4, 4)"),
    ({"pose": spoilt(rigid(2), (1, 0, 3)), "axes": "opencv"}, ValueError, "pose[1] must be finite"),
    ({"pose": spoilt(rigid(2), (1, 0, 0), 5), "axes": "opencv"}, ValueError, "pose[1] is not rigid"),
    ({"intrinsics": spoilt(K, (1, 0, 2))}, ValueError, "intrinsics[1]: "),
    ({"intrinsics": spoilt(K, (1, 1, 0), 2)}, ValueError, "intrinsics[1] must be [[fx, skew, cx]"),
    ({"intrinsics": K, "fov": 40}, ValueError, "fov cannot go with intrinsics"),
    ({"intrinsics": K, "out": COLOR}, TypeError, "out must be a Batch"),
    ({"intrinsics": K, "out": {"color": [0]}}, TypeError, "out['color'] must be a numpy array"),
    (
        {"intrinsics": K, "out": {"color": COLOR[..., :3]}},
        ValueError,
        "must be uint8 of the shape (2, 4, 4, 4)",
    ),
    ({"intrinsics": K, "out": {"color": COLOR[:, ::-1]}}, ValueError, "must be contiguous"),
    (
        {"intrinsics": K, "out": {"color": np.broadcast_to(COLOR, COLOR.shape)}},
        ValueError,
        "must be writable",
    ),
    ({"intrinsics": K, "out": {"color": COLOR}, "outputs": "ids"}, ValueError, "not among the outputs"),
    (
        {"intrinsics": K, "out": {"color": COLOR, "ids": COLOR.view("u4")[..., 0]}},
        ValueError,
        "must lie apart",
    ),
]


@pytest.mark.parametrize(("keywords", "kind", "message"), CASES, ids=[case[2] for case in CASES])
def test_bad_input(keywords, kind, message):
    with pytest.raises(kind) as caught:
        render_batch(TILE, **{"size": 4} | keywords)
    assert message in str(caught.value)


def test_a_file_is_posed_before_its_objects_are_moved():
    posed = rastrum.load("fixtures/gltf/arm.gltf", time=0.3)
    transforms = np.tile(np.diag([2, 1, 1, 1]), (2, len(posed.objects), 1, 1))
    batch = rastrum.render_batch("fixtures/gltf/arm.gltf", transforms=transforms, time=0.3, size=24)
    assert np.array_equal(batch.color, rastrum.render_batch(posed, transforms=transforms, size=24).color)

    with pytest.raises(TypeError, match=r"batch\.color"):
        batch["color"]
    with pytest.raises(ValueError, match="out has 'colour'"):
        rastrum.render_batch(posed, transforms=transforms, size=24, out={"colour": batch.color})
