"""An edited scene is drawn as a new one would be."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

import rastrum
from rastrum import Material, Mesh, Scene, render, render_series

BALL = trimesh.creation.icosphere(2)
EGG = BALL.vertices * (0.5, 1.2, 0.8) + BALL.vertices[:, [1]] ** 2 * (0.3, 0, 0)
TILE = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])
VIEW = {"size": 48, "eye": (1, 3, 8), "target": (0, 0, 0)}


def shifted(x, y, z):
    return trimesh.transformations.translation_matrix((x, y, z))


def assert_drawn_alike(one, other, **options):
    outputs = ("color", "depth", "normals", "ids", "triangles")
    frames = [render(scene, outputs=outputs, shadows=True, **options) for scene in (one, other)]
    assert frames[0].depth.any()
    for name in outputs:
        assert_array_equal(getattr(frames[0], name), getattr(frames[1], name))


def test_a_hidden_object_counts_for_nothing(still_life):
    whole, without = (rastrum.load("fixtures/gltf/still-life.glb") for _ in range(2))
    without.remove(without.objects[0])
    still_life.objects[0].visible = False
    assert_drawn_alike(still_life, without, size=48)
    assert len(still_life.objects) == len(whole.objects)
    still_life.objects[0].visible = True
    assert_drawn_alike(still_life, whole, size=48)


@pytest.mark.parametrize("options", [{}, {"shadows": True, "ground_shadow": True, "kd_map": "wood"}])
def test_an_empty_scene_with_a_camera_is_a_blank_frame(options):
    hidden = Scene([TILE])
    hidden.objects[0].visible = False
    for scene in (Scene(), hidden):
        for camera in (VIEW, {"size": 4, "pose": np.eye(4), "axes": "opencv"}):
            frame = render(scene, outputs=("color", "depth"), background="#204060", **camera, **options)
            assert (frame.color == (0x20, 0x40, 0x60, 255)).all() and not frame.depth.any()
        with pytest.raises(ValueError, match="nothing to draw"):
            render(scene, eye=(1, 2, 3))


def test_a_material_can_be_replaced_and_restored():
    def ball(material):
        return Mesh(BALL.vertices, BALL.faces, colors=BALL.vertices**2, material=material)

    own = Material("#2080ff")
    glass = Material(opacity=0.7, metallic=1)
    mesh = ball(own)
    scene = Scene([mesh])
    (item,) = scene.objects
    item.material = glass
    assert item.material is glass
    assert_drawn_alike(scene, ball(glass), **VIEW)
    assert_drawn_alike(mesh, ball(own), **VIEW)

    with pytest.raises(ValueError, match="needs uvs"):
        item.material = Material(texture=np.eye(2))
    assert item.material is glass
    item.material = None
    assert_drawn_alike(scene, ball(own), **VIEW)


def test_an_object_that_casts_no_shadow_still_gets_them():
    scene = Scene()
    scene.add(TILE, np.diag([4, 1, 1, 1])).casts_shadows = False
    blind = scene.add(TILE, shifted(2, 0, 9))

    def reds():
        row = {"size": (4, 1), "eye": (2, 0.5, 5), "target": (2, 0.5, 0), "orthographic": 1}
        frame = render(scene, light="directional:0,0,1:1", environment="none", shadows=True, **row)
        return frame.color[0, :, 0]

    assert reds()[2] < reds()[0] / 4
    blind.casts_shadows = False
    assert reds()[2] == reds()[0] > 0


@pytest.mark.parametrize(
    "keywords",
    [
        {"faces": BALL.faces},
        {"faces": BALL.faces, "normals": "area"},
        {"faces": BALL.faces, "face_colors": BALL.face_normals**2, "normals": "angle"},
        {"lines": BALL.edges_unique},
        {"colors": BALL.vertices**2},
        {"radius": 0.1},
    ],
)
@pytest.mark.parametrize("first", [BALL.vertices, np.zeros_like(EGG), BALL.vertices + 1e7])
def test_an_updated_mesh_is_drawn_as_a_new_one(keywords, first):
    mesh = Mesh(first, **keywords)
    render(mesh, **VIEW)
    holed = EGG.copy()
    holed[::9] = np.nan
    for vertices in (holed, EGG, EGG - 3e8):
        mesh.update(vertices=vertices)
        assert_drawn_alike(mesh, Mesh(vertices, **keywords), size=48)


def test_given_normals_follow_the_vertices():
    mesh = Mesh(BALL.vertices, BALL.faces, normals=BALL.vertices)
    mesh.update(EGG)
    assert_drawn_alike(mesh, Mesh(EGG, BALL.faces, normals="angle"), **VIEW)
    mesh.update(EGG, normals=-BALL.vertices[::-1])
    assert_drawn_alike(mesh, Mesh(EGG, BALL.faces, normals=-BALL.vertices[::-1]), **VIEW)


def test_kept_normals_are_those_of_the_keyword():
    smooth = render(Mesh(EGG, BALL.faces, normals="average"), **VIEW).color
    assert_array_equal(smooth, render(Mesh(EGG, BALL.faces), vertex_normals="average", **VIEW).color)
    assert not np.array_equal(smooth, render(Mesh(EGG, BALL.faces), **VIEW).color)


def test_every_object_follows_an_update_but_a_series_does_not():
    def scenes(mesh):
        pair = Scene([TILE])
        pair.add(mesh, shifted(-1, 0, 0))
        outer = Scene([mesh])
        outer.add(pair, shifted(0, 1, 1)).material = Material("#ff0000")
        return [rastrum.load(mesh), pair, outer]

    mesh = Mesh(BALL.vertices, BALL.faces)
    old = scenes(mesh)
    before = [render(scene, **VIEW).color for scene in old]
    series = render_series(old[2], **VIEW)
    assert_allclose(old[2].objects[0].vertices, BALL.vertices, atol=1e-6)

    mesh.update(EGG)
    for followed, fresh in zip(old, scenes(Mesh(EGG, BALL.faces)), strict=True):
        assert_drawn_alike(followed, fresh, **VIEW)
        assert_array_equal(followed.bounds, fresh.bounds)
    assert_array_equal(series[0].color, before[2])
    assert_allclose(old[2].objects[0].vertices, EGG, atol=1e-6)


INTERLEAVED = """mtllib a.mtl
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nv 2 0 1\nv 2 1 0
usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\nusemtl a\nf 2 5 6\nusemtl b\nf 2 6 3
"""
INTERLEAVED_PLY = """ply\nformat ascii 1.0
element vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty float s\nproperty float t
comment TextureFile a.png\ncomment TextureFile a.png
element face 3\nproperty list uchar int vertex_indices\nproperty int texnumber\nend_header
0 0 0 0 0\n1 0 0 0 0\n1 1 0 0 0\n0 1 1 0 0
3 0 1 2 1\n3 0 2 3 0\n3 0 3 1 1
"""


@pytest.mark.parametrize(
    "model", ["fixtures/gltf/still-life.glb", "fixtures/gltf/arm.gltf", "a.obj", "a.ply"]
)
def test_triangles_index_an_objects_faces(model):
    Path("a.obj").write_text(INTERLEAVED)
    Path("a.mtl").write_text("newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n")
    Path("a.ply").write_text(INTERLEAVED_PLY)
    render(TILE, size=2).save("a.png")
    loaded = rastrum.load(model, time=0.4)
    several = Scene([TILE, loaded])
    several.add(loaded, shifted(0, 1, 0))
    joined = Scene()
    joined.add(several, np.diag([-1, 2, 1, 1]))
    assert len(joined.objects[0].faces) == 2 + 2 * sum(len(item.faces) for item in loaded.objects)

    for scene in (loaded, joined):
        frame = render(scene, size=64, outputs=("depth", "ids", "triangles", "barycentrics"), back_faces=True)
        checked = 0
        for item in scene.objects:
            v, u = np.nonzero(frame.ids == item.id)
            faces = item.faces[frame.triangles[v, u] - 1]
            is_triangle = faces[:, 1] != faces[:, 2]
            own = np.einsum("pc,pcx->px", frame.barycentrics[v, u], item.vertices[faces])
            rays = np.linalg.solve(frame.intrinsics, np.stack([u, v, np.ones_like(u)]))
            seen = trimesh.transform_points((rays * frame.depth[v, u]).T, frame.pose)
            assert_allclose(
                trimesh.transform_points(own, item.transform)[is_triangle], seen[is_triangle], atol=0.01
            )
            checked += is_triangle.sum()
        assert checked > 100


def test_an_object_gives_its_arrays_back():
    uvs = BALL.vertices[:, :2]
    ball, line = Scene([Mesh(EGG, BALL.faces, uvs=uvs), Mesh(np.eye(3), lines=[[2, 0]])]).objects
    assert_array_equal(ball.faces, BALL.faces)
    assert_allclose(ball.uvs, uvs, atol=1e-6)
    assert not ball.vertices.flags.writeable
    assert line.faces.tolist() == [[2, 0, 0]] and line.uvs is None
