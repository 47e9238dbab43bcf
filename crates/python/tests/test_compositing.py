"""Images as backgrounds and as light, and depth as a PNG."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from rastrum import Mesh, Scene, _rastrum, render

PHOTO = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
TRIANGLE = Mesh([[-1, -1, 9], [1, -1, 9], [0, 1, 8]], [[0, 1, 2]])
CAMERA = {"size": (40, 30), "pose": np.eye(4), "axes": "opencv"}


def test_a_background_may_be_an_array_an_image_or_a_file(command_line):
    Image.fromarray(PHOTO).save("photo.png")
    command_line("render fixtures/gltf/still-life.glb --size 40x30 --background photo.png -o out.png")
    for background in (PHOTO, np.asfortranarray(PHOTO) / 255, Image.open("photo.png"), "photo.png"):
        frame = render("fixtures/gltf/still-life.glb", size=(40, 30), background=background)
        assert_array_equal(frame.color, Image.open("out.png"))

    alpha = render("fixtures/gltf/still-life.glb", size=(40, 30)).color[..., 3]
    assert_array_equal(frame.color[alpha == 0, :3], PHOTO[alpha == 0])
    assert (frame.color[..., 3] == 255).all() and (alpha == 0).any()


def test_a_background_keeps_its_alpha():
    rgba = np.dstack([PHOTO, np.full((30, 40), 100, np.uint8)])
    assert_array_equal(render(Scene(), background=rgba, **CAMERA).color, rgba)


def test_a_photograph_stands_as_its_camera_was_held():
    exif = Image.Exif()
    # The picture's top is at the left of the stored rows.
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PHOTO)).save("photo.png", exif=exif)
    assert_array_equal(render(Scene(), background="photo.png", **CAMERA).color[..., :3], PHOTO)


def test_an_environment_of_bytes_is_srgb_and_one_of_floats_is_light():
    def linear(environment):
        return render(
            TRIANGLE, environment=environment, background="environment", outputs="linear", **CAMERA
        ).linear

    Image.fromarray(PHOTO).save("sky.png")
    assert_array_equal(linear(PHOTO), linear("sky.png"))
    assert_array_equal(linear(Image.open("sky.png")), linear("sky.png"))
    assert_allclose(linear(np.full((4, 8, 3), (5, 0.5, 0)))[0, 0], (5, 0.5, 0, 1), rtol=1e-3)


@pytest.mark.parametrize("is_file", [False, True])
def test_an_environment_is_prepared_once_until_it_changes(is_file):
    sky = np.full((4, 8, 3), 50 + is_file, np.uint8)
    Image.fromarray(sky).save("sky.png")
    before = _rastrum.environments_prepared()

    def prepared_after(**options):
        render(TRIANGLE, size=4, environment="sky.png" if is_file else sky, **options)
        return _rastrum.environments_prepared() - before

    assert [prepared_after(), prepared_after(), prepared_after(environment_rotation=9)] == [1, 1, 1]
    assert prepared_after(environment_layout="sphere") == 2
    sky[:, ::3] = 200
    Image.fromarray(sky).save("sky.png")
    assert [prepared_after(), prepared_after()] == [3, 3]


def test_up_is_minus_y_in_camera_coordinates_unless_it_is_named():
    def color(scene, **options):
        return render(scene, **CAMERA, **options).color

    assert_array_equal(color(TRIANGLE), color(TRIANGLE, up="-y"))
    assert_array_equal(color(Scene([TRIANGLE], up="y")), color(TRIANGLE, up="y"))
    assert not np.array_equal(color(TRIANGLE), color(TRIANGLE, up="y"))


def test_a_depth_png_is_the_command_lines(command_line, still_life):
    command_line("render fixtures/gltf/still-life.glb --size 32 --depth theirs.png --depth-scale 500")
    frame = render(still_life, size=32, outputs=("color", "depth"))
    frame.save("ours.png", depth_scale=500)
    assert_array_equal(Image.open("ours.png"), Image.open("theirs.png"), strict=True)
    assert_array_equal(Image.open("ours.png"), np.floor(frame.depth.astype(float) * 500 + 0.5))

    with pytest.warns(RuntimeWarning, match="do not fit a 16-bit PNG.*depth_scale"):
        frame.save("ours.png", "depth", depth_scale=1e6)
    assert not np.asarray(Image.open("ours.png")).any()
