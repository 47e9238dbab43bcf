"""The positions of joints, in one frame and in a batch."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from rastrum import load, render, render_batch

ARM = "fixtures/urdf/arm.urdf"
BENT = {"shoulder": 1.25, "grip": 0.5}
POSITIONS = np.array([[0, 0], [1.25, 0.5], [-1, 0.25]], np.float32)


def picture(source, **options):
    return render(source, size=48, **options).color


def test_a_scene_lists_its_free_joints():
    robot = load(ARM)
    assert robot.joints == ("shoulder", "grip")
    assert [joint["name"] for joint in robot.info()["joints"]] == list(robot.joints)
    assert load("fixtures/off/house.off").joints == ()


def test_load_poses_a_robot():
    assert_allclose(load(ARM, joints={"shoulder": np.pi / 2}).bounds[1], [0.5, 2.1, 1.1], atol=1e-6)


def test_every_way_to_give_positions_has_the_bytes_of_the_flag(command_line):
    command_line(f"render {ARM} --size 48 -o bent.png --joints shoulder=1.25,grip=0.5")
    for drawn in (
        picture(ARM, joints=BENT),
        picture(ARM, joints="shoulder=1.25,grip=0.5"),
        picture(load(ARM), joints=dict(zip(BENT, POSITIONS[1], strict=True))),
        picture(load(ARM, joints=BENT)),
        picture(load(ARM, joints=BENT), time=0),
        picture(load(ARM, joints={"shoulder": 1.25, "grip": 9}), joints={"grip": 0.5}),
        picture(pickle.loads(pickle.dumps(load(ARM))), joints=BENT),
    ):
        assert_array_equal(drawn, Image.open("bent.png"))
    assert not np.array_equal(picture(ARM), Image.open("bent.png"))


@pytest.mark.parametrize("options", [{}, {"shadows": True, "kd_map": "marble"}])
def test_a_batch_has_the_bytes_of_a_loop(options):
    robot = load(ARM)
    loop = [picture(robot, joints=dict(zip(robot.joints, row, strict=True)), **options) for row in POSITIONS]
    by_name = {"grip": POSITIONS[:, 1], "shoulder": POSITIONS[:, 0]}
    for source, joints in ((robot, POSITIONS), (ARM, POSITIONS.tolist()), (robot, by_name)):
        assert_array_equal(render_batch(source, size=48, joints=joints, **options).color, loop)


def test_the_other_joints_of_a_batch_stay_still():
    loop = [picture(ARM, joints={"shoulder": angle, "grip": 0.5}) for angle in (0, 1)]
    for source, still in ((ARM, {"grip": 0.5}), (load(ARM, joints={"grip": 0.5}), {})):
        assert_array_equal(render_batch(source, size=48, joints={"shoulder": [0, 1], **still}).color, loop)


def test_transforms_apply_after_the_joints():
    transforms = np.tile(np.eye(4), (3, 4, 1, 1))
    transforms[:, 1:, 2, 3] = 2
    batch = render_batch(ARM, size=48, joints=POSITIONS, transforms=transforms)

    bent = load(ARM, joints=BENT)
    for link, transform in zip(bent.objects, transforms[1], strict=True):
        link.transform = transform
    assert_array_equal(batch.color[1], picture(bent))


@pytest.mark.parametrize(
    ("call", "joints", "error", "cause"),
    [
        (render, [0, 1], TypeError, "must map names to positions"),
        (render, {"elbow": 1}, ValueError, 'there is no joint "elbow"'),
        (render, {"follower": 1}, ValueError, 'mimics "grip"'),
        (render, {"grip": np.nan}, ValueError, "finite"),
        (render_batch, np.zeros((2, 3)), ValueError, r"the shape \(B, 2\)"),
        (render_batch, [[0, 0], [0, np.inf]], ValueError, "must be finite"),
        (render_batch, {"grip": [0, 1], "shoulder": [0, 1, 2]}, ValueError, "has 3 frames, but"),
        (render_batch, {"elbow": [0, 1]}, ValueError, 'there is no joint "elbow"'),
    ],
)
def test_wrong_positions_are_refused(call, joints, error, cause):
    with pytest.raises(error, match=cause):
        call(ARM, size=8, joints=joints)


def test_a_changed_scene_cannot_be_posed():
    changed = copy.copy(load(ARM))
    changed.objects[0].visible = False
    for call, joints in ((render, BENT), (render_batch, POSITIONS)):
        with pytest.raises(ValueError, match="has not been changed"):
            call(changed, size=8, joints=joints)
