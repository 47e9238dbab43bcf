"""Changing scenes, placing cameras, and the frames that come of it."""

import io
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import rastrum
from rastrum import Camera, Mesh, Scene, render, render_series

# Each of the four pixels in this view is one unit wide, and the tile fills the first.
ROW = {"size": (4, 1), "eye": (2, 0.5, 5), "target": (2, 0.5, 0), "orthographic": 1}
TILE = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])


def shifted(x):
    return [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, 0]]


def ids(scene):
    return render(scene, outputs="ids", **ROW).ids[0].tolist()


def test_objects_are_added_moved_and_removed():
    scene = Scene([TILE])
    second = scene.add(TILE, shifted(2), name="second")
    assert ids(scene) == [1, 0, 2, 0]
    second.transform = shifted(3)
    assert ids(scene) == [1, 0, 0, 2]
    scene.remove(scene.objects[0])
    assert ids(scene) == [0, 0, 0, 2]
    second.id = 2**32 - 1
    assert ids(scene) == [0, 0, 0, 2**32 - 1]
    assert scene.objects == (second,)
    assert scene.bounds.tolist() == [[3, 0, 0], [4, 1, 0]]


def test_a_scene_joins_another_as_one_object():
    pair = Scene([TILE])
    pair.add(TILE, shifted(2))
    scene = Scene()
    scene.add(pair, shifted(1), id=9)
    pair.remove(pair.objects[0])
    assert ids(scene) == [0, 9, 0, 9]


def test_a_files_objects_are_its_nodes(still_life):
    options = {"size": 64, "outputs": ("color", "ids"), "eye": (1, 3, 8), "target": (0, 0, 0)}
    before = render(still_life, **options)
    for member in still_life.objects:
        member.transform = np.eye(4)
    assert_array_equal(render(still_life, **options).color, before.color)
    seen = next(member for member in still_life.objects if member.id in before.ids)
    assert seen.name
    still_life.remove(seen)
    after, others = render(still_life, **options), before.ids != seen.id
    assert seen.id not in after.ids
    assert_array_equal(after.ids[others], before.ids[others])


def test_shadows_follow_a_moved_object():
    def build(x):
        scene = Scene()
        scene.add(TILE, np.diag([4, 1, 1, 1]))
        return scene, scene.add(TILE, [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, 9]])

    lit = {"light": "directional:0,0,1:1", "environment": "none", "shadows": True, **ROW}
    scene, blind = build(0)
    assert render(scene, **lit).color[0, :, 0].argmin() == 0
    blind.transform = build(2)[1].transform
    assert render(scene, **lit).color[0, :, 0].argmin() == 2


def test_a_pose_given_to_load_stays():
    options = {"size": 32, "outputs": "depth", "eye": (0, 1, 9), "target": (0, 1, 0)}
    rest, posed = rastrum.load("fixtures/gltf/arm.gltf"), rastrum.load("fixtures/gltf/arm.gltf", time=0.5)
    posed.objects[0].transform = np.eye(4)
    assert_array_equal(render(posed, **options).depth, render(rest, time=0.5, **options).depth)
    assert not np.array_equal(render(posed, **options).depth, render(rest, **options).depth)
    with pytest.raises(ValueError, match="has not been changed"):
        render(posed, time=0.1)


@pytest.mark.parametrize("lens", [{}, {"intrinsics": (70, 90, 20, 31.5)}])
def test_a_frames_camera_takes_its_depth_back_to_the_surface(lens):
    frame = render(TILE, size=(64, 48), outputs=("depth", "triangles", "barycentrics"), **lens)
    v, u = np.nonzero(frame.triangles == 1)
    rays = np.linalg.solve(frame.intrinsics, np.stack([u, v, np.ones_like(u)]))
    points = (frame.pose[:3, :3] @ (rays * frame.depth[v, u])).T + frame.pose[:3, 3]
    assert len(points) > 100
    assert_allclose(points, frame.barycentrics[v, u] @ [[0, 0, 0], [1, 0, 0], [1, 1, 0]], atol=1e-3)


@pytest.mark.parametrize("lens", [{"fov": 50}, {"orthographic": 4}])
def test_a_frames_camera_draws_it_again(still_life, lens):
    options = {"size": (64, 48), "outputs": "depth"}
    frame = render(still_life, **options, **lens)
    assert_allclose(render(still_life, **options, **frame.camera).depth, frame.depth, rtol=1e-5)


def test_listed_cameras_match_single_calls(still_life):
    pose = render(still_life, size=8, azimuth=200).pose
    cameras = [Camera(eye=(1, 2, 7), target=(0, 0, 0)), Camera(azimuth=100, fov=60), Camera(pose=pose)]
    shared = {"size": (48, 32), "fov": 35, "axes": "opencv", "ground_shadow": True, "kd_map": "wood"}
    expected = [render(still_life, **(shared | camera)).color for camera in cameras]
    assert_array_equal(
        [frame.color for frame in render_series(still_life, cameras=cameras, **shared)], expected
    )
    assert_array_equal(
        render_series(still_life, cameras=np.stack([pose] * 2), **shared)[1].color, expected[2]
    )


def test_listed_cameras_pair_with_an_animations_frames():
    cameras = [Camera(eye=(x, 1, 9), target=(0, 1, 0)) for x in (0, 4)]
    arm = rastrum.load("fixtures/gltf/arm.gltf")
    last = render_series(arm, size=32, cameras=cameras, frames=2, fps=2)[1]
    assert_array_equal(last.color, render(arm, size=32, time=0.5, **cameras[1]).color)


def test_a_series_is_a_sequence_of_the_scene_as_it_was():
    scene = Scene([TILE])
    series = render_series(scene, size=16, turntable=5)
    frames = [frame.color for frame in series]
    scene.remove(scene.objects[0])
    assert len(series) == len(frames) == 5
    assert_array_equal(series[-1].color, frames[4])
    assert_array_equal([frame.color for frame in series[1::2]], frames[1::2])
    with pytest.raises(IndexError, match="index 5 is out of range for 5 frames"):
        series[5]


def test_arrays_are_not_copied_and_are_reused_only_once_released(still_life):
    def depth(**camera):
        return render(still_life, size=(37, 23), outputs="depth", **camera).depth

    first = depth()
    assert not first.flags.owndata and first.flags.writeable and first.flags.c_contiguous
    address, rows, expected = first.ctypes.data, first[5:], first[5:].copy()
    del first
    second = depth(azimuth=90)
    assert second.ctypes.data != address
    assert_array_equal(rows, expected)
    del rows
    assert depth().ctypes.data == address


def test_a_frame_shows_itself_and_pickles(still_life):
    frame = render(still_life, size=(24, 16), outputs=("depth", "color"))
    assert repr(frame) == "<rastrum.Frame 24x16 with color, depth>"
    assert_array_equal(Image.open(io.BytesIO(frame._repr_png_())), frame.color)
    assert_array_equal(pickle.loads(pickle.dumps(frame)).depth, frame.depth)

    depth_only = render(still_life, size=(24, 16), outputs="depth")
    assert_array_equal(Image.open(io.BytesIO(depth_only._repr_png_())), frame.view("depth"))
    assert_array_equal(frame.view("depth")[..., 3] > 0, frame.depth > 0)
    frame.save("depth.png", "depth")
    assert_array_equal(Image.open("depth.png"), frame.view("depth"))
    assert render(still_life, size=8, outputs="linear")._repr_png_() is None


def test_the_manuals_examples_run(examples):
    local = [example for example in examples if "rastrum.ray" not in example]
    assert len(local) >= 5
    exec("\n".join(local), {})


def test_the_recipes_run(recipes):
    overlay = {}
    exec(recipes[1], overlay)
    changed = (overlay["overlaid"] != overlay["video"]).any(axis=-1)
    assert 0.02 < changed.mean() < 0.5
    assert not np.array_equal(changed[0], changed[-1])

    observations = {}
    exec(recipes[2], observations)
    replay = observations["replay"]
    assert len({frame.tobytes() for step in replay for frame in step}) == replay.shape[0] * replay.shape[1]
