"""A change either shows in later results, or raises."""

import copy
import operator
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from rastrum import Material, Mesh, Scene, load, render, render_series

TILE = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])
SCENE = Scene([TILE])
FRAME = render(SCENE, size=4)


@pytest.mark.parametrize(
    ("thing", "names"),
    [
        (SCENE, ["background", "ambient_light", "up", "camera", "objects", "bounds"]),
        (SCENE.objects[0], ["pose", "matrix", "hidden", "vertices", "faces", "uvs"]),
        (TILE, ["vertices", "material", "colors"]),
        (Material(), ["color", "roughness"]),
        (FRAME, ["colour", "depth", "outputs", "pose", "intrinsics", "camera", "size"]),
        (render_series(SCENE, size=4, views=2), ["size", "threads"]),
    ],
)
def test_an_attribute_that_nothing_reads_cannot_be_assigned(thing, names):
    for name in names:
        with pytest.raises(AttributeError):
            setattr(thing, name, 1)


@pytest.mark.parametrize(
    "array", [SCENE.bounds, SCENE.objects[0].transform, FRAME.pose, FRAME.intrinsics, FRAME.camera["pose"]]
)
def test_an_array_that_is_a_copy_is_read_only(array):
    with pytest.raises(ValueError, match="read-only"):
        array[0, 0] = 5


def test_a_frames_camera_is_read_only_and_its_copies_are_not():
    camera = FRAME.camera
    for change in (lambda: operator.setitem(camera, "fov", 9), lambda: camera.update(fov=9), camera.clear):
        with pytest.raises(TypeError, match="read-only"):
            change()
    for other in (camera.copy(), copy.copy(camera), camera | {}, pickle.loads(pickle.dumps(camera))):
        other["near"] = 1
        assert other.keys() == {"pose", "axes", "intrinsics", "near"}


def test_a_changed_output_is_what_is_saved():
    frame = render(SCENE, size=4)
    frame.color = np.full((4, 4, 4), 200, np.uint8)
    frame.color //= 2
    frame.save("a.png")
    assert_array_equal(Image.open("a.png"), 100)
    with pytest.raises(ValueError, match="color must stay an array of uint8"):
        frame.color = frame.color[..., :3]


def test_an_object_that_is_in_no_scene_cannot_be_moved():
    scene = Scene([TILE])
    (member,) = scene.objects
    scene.remove(member)
    for name, value in (("transform", np.eye(4)), ("id", 4), ("visible", False), ("material", None)):
        with pytest.raises(AttributeError, match="is in no scene"):
            setattr(member, name, value)


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_copy_of_a_scene_has_objects_of_its_own(is_listed):
    def ids(scene):
        return render(scene, size=32, outputs="ids", eye=(1, 3, 8), target=(0, 0, 0)).ids

    original = load("fixtures/gltf/still-life.glb")
    before = ids(original)
    if is_listed:
        original.objects[0].name = "first"
    twin = copy.copy(original)
    assert_array_equal(ids(twin), before)

    for member in twin.objects:
        member.id = 99
    assert_array_equal(ids(twin), 99 * (before > 0))
    twin.remove(twin.objects[0])
    twin.add(TILE)
    original.objects[-1].transform = np.eye(4)
    assert_array_equal(ids(original), before)
    assert set(original.objects).isdisjoint(twin.objects)
