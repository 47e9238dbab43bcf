"""Bad input raises the class that Python would, and names the argument."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import rastrum
from rastrum import LoadError, Material, Mesh, Scene, load, render, render_series

POINTS, FACE = np.eye(3), [[0, 1, 2]]
MESH = Mesh(POINTS, FACE)
SCENE = Scene([MESH])
NAN_POSE = np.full((4, 4), np.nan)
MODEL = "fixtures/gltf/still-life.glb"

CASES = [
    (lambda: Mesh(np.zeros((3, 2))), ValueError, "vertices must have the shape (n, 3), not (3, 2)"),
    (lambda: Mesh([[0, 0, 0], [1]]), ValueError, "vertices must be an array of numbers"),
    (lambda: Mesh("chair.glb"), TypeError, "vertices must hold real numbers"),
    (lambda: Mesh(POINTS, [[0, 1, 2, 0]]), ValueError, "faces must have the shape (m, 3), not (1, 4)"),
    (lambda: Mesh(POINTS, [[0, 1, 3]]), IndexError, "faces[0, 2] is 3, which is out of range for 3 vertices"),
    (lambda: Mesh(POINTS, [[0, -1, 2]]), IndexError, "faces[0, 1] is -1"),
    (lambda: Mesh(POINTS, lines=[[0, 2**32]]), IndexError, "lines[0, 1] is 4294967296"),
    (lambda: Mesh(POINTS, [[0, 1, 1.5]]), ValueError, "faces must hold whole numbers"),
    (lambda: Mesh(POINTS, [[0, 1, np.nan]]), ValueError, "faces must hold whole numbers"),
    (lambda: Mesh(POINTS, FACE, lines=[[0, 1]]), ValueError, "faces cannot go with lines"),
    (lambda: Mesh(POINTS, normals=POINTS[:2]), ValueError, "normals must have the shape (3, 3), not (2, 3)"),
    (
        lambda: Mesh(POINTS, colors=POINTS * 255),
        ValueError,
        "colors must be from 0 to 1 in an array of float64",
    ),
    (lambda: Mesh(POINTS, colors=POINTS * np.nan), ValueError, "colors must be from 0 to 1"),
    (lambda: Mesh(POINTS, FACE, face_colors=POINTS), ValueError, "face_colors must have the shape (1, 3)"),
    (lambda: Mesh(POINTS, FACE, texture=POINTS), ValueError, "needs uvs"),
    (lambda: Mesh(POINTS, material="red"), TypeError, "material must be a rastrum.Material"),
    (lambda: Material(texture=np.zeros((3, 8, 8))), ValueError, "texture must have the shape"),
    (lambda: Material(normal_map=np.zeros((0, 8, 3))), ValueError, "normal_map: "),
    (lambda: Mesh(POINTS, material=Material("red")), ValueError, 'color cannot be "red"'),
    (lambda: Mesh(POINTS, material=Material(roughness=-1)), ValueError, "roughness"),
    (lambda: Mesh(POINTS, FACE, normals="smooth"), ValueError, 'normals cannot be "smooth": expected one of'),
    (lambda: Mesh(POINTS, normals="angle"), ValueError, "normals='angle' needs faces"),
    (lambda: MESH.update(POINTS[:2]), ValueError, "vertices must have the shape (3, 3), not (2, 3)"),
    (
        lambda: MESH.update(POINTS, normals=POINTS[0]),
        ValueError,
        "normals must have the shape (3, 3), not (3,)",
    ),
    (lambda: setattr(SCENE.objects[0], "visible", "no"), TypeError, "visible must be True or False"),
    (
        lambda: setattr(SCENE.objects[0], "material", "red"),
        TypeError,
        "material must be a rastrum.Material or",
    ),
    (lambda: render(MESH, background=np.zeros((3, 8, 8))), ValueError, "background must have the shape"),
    (lambda: render(MESH, background=np.full((2, 2), 255.0)), ValueError, "background must be from 0 to 1"),
    (lambda: render(MESH, environment=NAN_POSE), ValueError, "environment must be finite"),
    (lambda: render(MESH, environment=POINTS, environment_layout="cube"), ValueError, "environment: "),
    (lambda: render(MESH, headlight=-1), ValueError, "the headlight must be finite and not negative"),
    (lambda: render(MESH, size=4).save("a.jpg", depth_scale=1), ValueError, "depth to a .png file"),
    (
        lambda: render(MESH, size=4, outputs="depth").save("a.png", depth_scale=0),
        ValueError,
        "must be above 0",
    ),
    (lambda: Scene().add(MESH, NAN_POSE), ValueError, "transform must be finite"),
    (lambda: Scene().add(MESH, np.ones((4, 4))), ValueError, "the last row of transform"),
    (lambda: Scene().add(MESH, id=0), ValueError, "id must be from 1"),
    (lambda: Scene().remove(Scene().add(MESH)), ValueError, "is not in the scene"),
    (lambda: Scene(MODEL), TypeError, "sources must be a list"),
    (lambda: Scene(up="w"), ValueError, 'up cannot be "w"'),
    (lambda: Scene([MESH]).info(), ValueError, "only a file's scene"),
    (lambda: render(Scene()), ValueError, "nothing to draw"),
    (lambda: render(MESH, pose=NAN_POSE, axes="opencv"), ValueError, "pose cannot be"),
    (lambda: render(MESH, pose=np.eye(3), axes="opencv"), ValueError, "pose must have the shape (4, 4)"),
    (lambda: render(MESH, pose=np.diag([2, 1, 1, 1]), axes="opengl"), ValueError, "pose is not rigid"),
    (lambda: render(MESH, pose=np.eye(4)), ValueError, "pose needs axes"),
    (lambda: render(MESH, intrinsics=np.ones((3, 3))), ValueError, "intrinsics must be [[fx, skew, cx]"),
    (lambda: render(MESH, eye=(1, 2)), ValueError, "eye cannot be (1, 2): expected 3 finite numbers"),
    (lambda: render(MESH, eye=np.eye(3)), ValueError, "eye cannot be ((1, 0, 0), "),
    (lambda: render(MESH, target=(0, np.nan, 0)), ValueError, "target cannot be (0, NaN, 0)"),
    (lambda: render(MESH, fov=np.float32("nan")), ValueError, "fov cannot be NaN"),
    (lambda: render(MESH, orthographic=np.inf), ValueError, "orthographic cannot be inf"),
    (lambda: render(MESH, near=np.nan), ValueError, "near cannot be NaN"),
    (lambda: render(MESH, intrinsics=(9, 9, np.nan, 4)), ValueError, "intrinsics cannot be (9, 9, NaN, 4)"),
    (lambda: render(MESH, intrinsics=np.diag([np.nan, 9, 1])), ValueError, "intrinsics cannot be (NaN, 9"),
    (lambda: render(MESH, intrinsics=np.eye(4)), ValueError, "intrinsics must have the shape (3, 3)"),
    (
        lambda: render(MESH, light=("point", (0, np.nan, 0), 1)),
        ValueError,
        'light cannot be ("point", (0, NaN',
    ),
    (lambda: render(MESH, size=(4, 4, 3)), ValueError, "size cannot be (4, 4, 3)"),
    (lambda: render(MESH, size=4.5), ValueError, "size cannot be 4.5"),
    (
        lambda: render_series(MESH, cameras=[np.eye(4), NAN_POSE], axes="opencv"),
        ValueError,
        "cameras[1]: pose ",
    ),
    (lambda: Scene().add(MESH, np.eye(3)), ValueError, "transform must have the shape (4, 4)"),
    (lambda: render(MESH, fov=30, orthographic=2), ValueError, "fov cannot go with orthographic"),
    (lambda: render(MESH, size=(0, 4)), ValueError, "sides must be 1 to 16384 pixels, not 0x4"),
    (lambda: render(MESH, line_width="thick"), ValueError, 'line_width cannot be "thick"'),
    (lambda: render(MESH, fov={}), TypeError, "fov must be a string, a path, a number or numbers, not dict"),
    (lambda: render(MESH, shadow=True), TypeError, "argument 'shadow'; did you mean 'shadows'?"),
    (lambda: render(MESH, turntable=3), TypeError, "render_series() takes 'turntable'"),
    (lambda: render(MESH, outputs=("colour",)), ValueError, 'outputs cannot be ["colour"]'),
    (lambda: render(MESH, outputs=()), ValueError, "outputs cannot be []"),
    (lambda: render(MESH, threads=0), ValueError, "threads must be from 1"),
    (lambda: render(MESH, threads=1.5), TypeError, "threads must be an integer"),
    (lambda: load(MESH, max_memory="1G"), ValueError, "max_memory applies to reading a file"),
    (lambda: render(MESH, asset_root="."), ValueError, "asset_root applies to reading a file"),
    (lambda: render(MESH, environment="no.hdr"), FileNotFoundError, "no.hdr"),
    (lambda: render(MESH, size=4).depth, AttributeError, "add 'depth' to `outputs`"),
    (lambda: render(MESH, size=4).view("ids"), ValueError, "output must be one of the frame's"),
    (lambda: render(MESH, size=4).save("no/a.png"), FileNotFoundError, "no/a.png"),
    (lambda: render(MESH, size=4).save("a.doc"), ValueError, "a.doc"),
    (lambda: render(MODEL, camera="none such"), ValueError, 'there is no camera "none such"'),
    (lambda: render_series(MESH, cameras=[]), ValueError, "at least one camera"),
    (lambda: render_series(MESH, cameras=[{}, {"fov": 400}]), ValueError, "cameras[1]: "),
    (lambda: render_series(MESH, cameras=[{"fov": 400}]), ValueError, "cameras[0]: "),
    (lambda: render_series(MESH, cameras=[{}, {"size": 4}]), TypeError, "cameras[1]: "),
    (lambda: render_series(MESH, cameras=[{}], views=2), ValueError, "views cannot go with cameras"),
    (lambda: load("no.glb"), FileNotFoundError, "No such file or directory: 'no.glb'"),
    (lambda: load("fixtures"), IsADirectoryError, "fixtures"),
    (lambda: load(b"glTF and no more", name="short.glb"), LoadError, "short.glb: "),
    (lambda: load(MODEL, max_memory="1K"), LoadError, "max_memory raises the limit"),
    (lambda: load(3), TypeError, "source must be a path"),
]


@pytest.mark.parametrize(("call", "kind", "message"), CASES, ids=[case[2] for case in CASES])
def test_bad_input(call, kind, message):
    with pytest.raises(kind) as caught:
        call()
    assert message in str(caught.value)
    # A worker process hands its exceptions to its parent.
    assert type(pickle.loads(pickle.dumps(caught.value))) is kind


def test_what_is_left_out_is_a_warning_at_the_callers_line():
    Path("bare.obj").write_text("mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(rastrum.ModelWarning, match="bare.obj.*lost.mtl") as caught:
        load("bare.obj")
    assert caught[0].filename == __file__
