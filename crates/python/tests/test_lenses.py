"""Real lenses, against OpenCV."""

import cv2
import numpy as np
import pytest
import trimesh

import rastrum

SIZE = (640, 480)
K = np.array([[480.0, 0, 322.4], [0, 485.0, 236.1], [0, 0, 1]])
WIDE = np.array([[290.0, 0.7, 322.4], [0, 292.0, 236.1], [0, 0, 1]])
AT_ORIGIN = {"pose": np.eye(4), "axes": "opencv", "size": SIZE}
PIXELS = np.indices(SIZE[::-1])[::-1].reshape(2, -1).T


@pytest.fixture(scope="module")
def room():
    shapes = [
        trimesh.creation.box((8, 6, 10)),
        trimesh.creation.icosphere(4).apply_translation((0.5, 0, 2.5)),
    ]
    return rastrum.Scene([rastrum.Mesh(shape.vertices, shape.faces) for shape in shapes])


def points_seen(scene, **lens):
    return (
        rastrum.render(scene, outputs="positions", **AT_ORIGIN, **lens)
        .positions.reshape(-1, 1, 3)
        .astype(float)
    )


@pytest.mark.parametrize(
    "distortion",
    [
        [-0.28, 0.07, 0.0002, -0.0015],
        [[0.26, -0.95, -0.005, 0.003, 1.16]],
        [0.52, -2.6, 0.0007, -0.0003, 1.5, 0.4, -2.4, 1.4, 0, 0, 0, 0, 0, 0],
    ],
)
def test_opencv_projects_each_position_to_its_own_pixel(room, distortion):
    points = points_seen(room, intrinsics=K, distortion=np.array(distortion))
    found, _ = cv2.projectPoints(points, np.zeros(3), np.zeros(3), K, np.array(distortion))
    assert np.abs(found[:, 0] - PIXELS).max() < 0.002


def test_so_does_its_fisheye_model_with_skew(room):
    coefficients = np.array([[-0.012], [0.03], [-0.02], [0.004]])
    points = points_seen(room, intrinsics=WIDE, fisheye=coefficients)
    alpha = WIDE[0, 1] / WIDE[0, 0]
    found, _ = cv2.fisheye.projectPoints(points, np.zeros(3), np.zeros(3), WIDE, coefficients, alpha=alpha)
    assert np.abs(found[:, 0] - PIXELS).max() < 0.002


def test_a_skewed_pinhole_is_its_matrix(room):
    skewed = K + np.array([[0, 25, 0], [0, 0, 0], [0, 0, 0]])
    found = points_seen(room, intrinsics=skewed)[:, 0] @ skewed.T
    assert np.abs(found[:, :2] / found[:, 2:] - PIXELS).max() < 0.002


@pytest.mark.parametrize(
    "lens",
    [
        {"intrinsics": WIDE},
        {"intrinsics": K, "distortion": (-0.2, 0, 0, 0.01)},
        {"intrinsics": WIDE, "fisheye": (0, 0, 0, 0)},
        {"panorama": True},
    ],
)
def test_a_frames_camera_and_a_batch_give_the_same_picture(room, lens):
    frame = rastrum.render(room, **AT_ORIGIN, **lens)
    assert np.array_equal(rastrum.render(room, size=SIZE, **frame.camera).color, frame.color)

    stacked = {"intrinsics": [lens["intrinsics"]] * 2} if "intrinsics" in lens else {"pose": [np.eye(4)] * 2}
    batch = rastrum.render_batch(room, **AT_ORIGIN | lens | stacked)
    assert np.array_equal(batch.color[1], frame.color)
    assert np.array_equal(batch[1].intrinsics, lens.get("intrinsics"))


@pytest.mark.parametrize(
    ("lens", "name"),
    [
        ({"intrinsics": K, "distortion": (0, np.nan, 0, 0)}, "distortion"),
        ({"intrinsics": K, "distortion": np.zeros(6)}, "distortion"),
        ({"intrinsics": K, "fisheye": np.zeros(5)}, "fisheye"),
        ({"intrinsics": np.where(WIDE == 0.7, np.nan, WIDE)}, "intrinsics"),
        ({"intrinsics": WIDE, "skew": 1}, "skew"),
        ({"intrinsics": K, "distortion": np.zeros((2, 4))}, "distortion"),
        ({"intrinsics": K, "fisheye": np.zeros((2, 2))}, "fisheye"),
        ({"fisheye": np.zeros(4)}, "fisheye"),
    ],
)
def test_a_wrong_lens_is_named(room, lens, name):
    with pytest.raises(ValueError, match=name):
        rastrum.render(room, **AT_ORIGIN, **lens)


def test_opencv_finds_the_poses_of_the_recipes_dataset(recipes):
    made = {}
    exec(recipes[0], made)
    frame = made["frame"]
    assert len(made["labels"]) > 8

    for part in made["scene"].objects:
        rows, columns = np.nonzero(frame.ids == part.id)
        points = np.load("coordinates_7.npy")[rows, columns].astype(float)
        pixels = np.column_stack([columns, rows]).astype(float)
        _, turn, shift = cv2.solvePnP(points, pixels, made["K"], made["distortion"], flags=cv2.SOLVEPNP_SQPNP)
        np.testing.assert_allclose(np.hstack([cv2.Rodrigues(turn)[0], shift]), part.transform[:3], atol=1e-4)


def test_a_batch_refuses_two_skews(room):
    with pytest.raises(ValueError, match="skew"):
        rastrum.render_batch(room, **AT_ORIGIN, intrinsics=[K, WIDE], skew=3)
