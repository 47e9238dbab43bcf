"""Saved frames hold what the command line's files do."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rastrum

MODEL = "fixtures/gltf/still-life.glb"
GROUND_TRUTH = ("depth", "normals", "ids", "triangles", "barycentrics")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.exr"])
def test_a_saved_picture_is_the_same_file(command_line, still_life, name):
    command_line(f"render {MODEL} --size 40 -o their-{name}")
    rastrum.render(still_life, size=40, outputs=("color", "linear")).save(name)
    assert Path(name).read_bytes() == Path(f"their-{name}").read_bytes()


@pytest.mark.parametrize("name", ["depth.exr", "depth.EXR", *(f"{output}.npy" for output in GROUND_TRUTH)])
def test_saved_ground_truth_is_the_same_file(command_line, still_life, name):
    output = Path(name).stem
    command_line(f"render {MODEL} --size 40x30 --{output} their-{name}")
    rastrum.render(still_life, size=(40, 30), outputs=("color", output)).save(name, output)
    rastrum.render(still_life, size=(40, 30), outputs=output).save(Path(f"alone-{name}"))
    for ours in (name, f"alone-{name}"):
        assert Path(ours).read_bytes() == Path(f"their-{name}").read_bytes()


@pytest.mark.parametrize("output", ["color", "linear"])
def test_npy_holds_colour_too(still_life, output):
    frame = rastrum.render(still_life, size=(8, 6), outputs=output)
    frame.save("a.npy")
    assert_array_equal(np.load("a.npy"), getattr(frame, output), strict=True)


@pytest.mark.parametrize("output", GROUND_TRUTH[1:])
def test_exr_holds_other_ground_truth_as_rgb(still_life, output):
    frame = rastrum.render(still_life, size=(40, 30), outputs=("linear", output))
    frame.save("values.exr", output)
    frame.linear[..., :3] = np.atleast_3d(getattr(frame, output))
    frame.linear[..., 3] = 1
    frame.save("expected.exr", "linear")
    assert Path("values.exr").read_bytes() == Path("expected.exr").read_bytes()


def test_ids_that_a_float_would_round_are_refused(still_life):
    scene = rastrum.Scene()
    scene.add(still_life, id=2**24 + 1)
    with pytest.raises(ValueError, match=r"save them as \.npy"):
        rastrum.render(scene, size=8, outputs="ids").save("ids.exr")
    assert not Path("ids.exr").exists()


def test_a_new_id_is_above_one_that_was_assigned(still_life):
    scene = rastrum.Scene()
    scene.add(still_life).id = 7
    assert scene.add(still_life).id == 8
