"""Scenes from arrays, from bytes and from trimesh."""

import io
from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import rastrum
from rastrum import Material, Mesh

SQUARE = np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
UVS = SQUARE[:, :2] / 2
QUARTERS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [51, 102, 153]]], np.uint8)
# The square fills this view exactly.
FACING = {"eye": (1, 1, 5), "target": (1, 1, 0), "orthographic": 2}


def colors(source, size=2, **options):
    flat = {"shading": "unlit", "filter": "nearest", "aa": "none"}
    return rastrum.render(source, size=size, **(FACING | flat | options)).color


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "u1", "i2", ">i4", "i8", "u8"])
@pytest.mark.parametrize(
    "arrange", [np.asfortranarray, lambda array: array.repeat(2, axis=1)[:, ::2], np.ndarray.tolist]
)
def test_any_dtype_and_order_gives_the_same_mesh(dtype, arrange):
    normals = np.array([[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])
    vertices, faces, given = (arrange(array.astype(dtype)) for array in (SQUARE, FACES, normals))
    frame = rastrum.render(
        Mesh(vertices, faces, normals=given), size=8, outputs=("depth", "normals"), **FACING
    )
    assert_allclose(frame.depth, 5, rtol=1e-5)
    assert_allclose(frame.normals[0, -1] / frame.normals[0, -1, 2], [15 / 16, 15 / 16, 1], atol=0.04)


@pytest.mark.parametrize(
    "texture",
    [
        QUARTERS,
        np.asfortranarray(QUARTERS),
        QUARTERS.astype(np.int64),
        QUARTERS.astype(">u2") * np.uint16(257),
        QUARTERS / 255,
        QUARTERS / 255.01,
        Image.fromarray(QUARTERS),
        Image.fromarray(QUARTERS).quantize(4),
    ],
)
def test_a_texture_lies_upright_and_keeps_its_colours(texture):
    picture = colors(Mesh(SQUARE, FACES, uvs=UVS, texture=texture))
    assert_array_equal(picture, np.dstack([QUARTERS, np.full((2, 2), 255)]))


def test_a_grey_texture_has_equal_channels():
    picture = colors(Mesh(SQUARE, FACES, uvs=UVS, texture=QUARTERS[..., 0]))
    assert_array_equal(picture[..., :3], QUARTERS[..., [0, 0, 0]])


@pytest.mark.parametrize("color", [np.uint8([51, 102, 1]), [51, 102, 1], [0.2, 0.4, 1 / 255, 1.0]])
def test_vertex_colours_are_srgb(color):
    assert colors(Mesh(SQUARE, FACES, colors=[color] * 4))[0, 0].tolist() == [51, 102, 1, 255]


def test_vertex_colours_may_be_linear():
    assert colors(Mesh(SQUARE, FACES, colors=np.full((4, 3), 0.5), color_space="linear"))[0, 0, 0] == 188


def test_each_face_keeps_its_own_colour():
    picture = colors(Mesh(SQUARE, FACES, face_colors=QUARTERS[1]))
    assert_array_equal([picture[1, 1, :3], picture[0, 0, :3]], QUARTERS[1])


@pytest.mark.parametrize(
    ("keywords", "alpha"),
    [
        ({"colors": [[9, 9, 9, 102]] * 4}, 102),
        ({"uvs": UVS, "texture": [[[9, 102]]]}, 102),
        ({"material": Material(opacity=0.4)}, 102),
        ({"material": Material(opacity=0.4, alpha_mode="opaque")}, 255),
        ({"material": Material(opacity=0.4, alpha_mode="mask")}, 0),
        ({"material": Material(opacity=0.4, alpha_cutoff=0.3)}, 255),
    ],
)
def test_alpha(keywords, alpha):
    assert colors(Mesh(SQUARE, FACES, **keywords))[0, 0, 3] == alpha


def test_back_faces_are_drawn_unless_the_material_says_otherwise():
    assert colors(Mesh(SQUARE, FACES[:, ::-1])).any()
    assert not colors(Mesh(SQUARE, FACES[:, ::-1], material=Material(double_sided=False))).any()


def test_points_and_lines():
    def drawn(mesh):
        return rastrum.render(mesh, size=9, outputs="ids", point_size=1, line_width=1, **FACING).ids

    assert np.argwhere(drawn(Mesh([[1, 1, 0], [np.nan, 0, 0]]))).tolist() == [[4, 4]]
    assert (
        drawn(Mesh([[-1, 1, 0], [3, 1, 0]], lines=[[0, 1]])).sum(axis=1).tolist() == [0] * 4 + [9] + [0] * 4
    )


def test_a_distant_mesh_keeps_its_detail():
    far = np.array([4e8, 5e8, 0]) + 0.3
    mesh = Mesh(SQUARE + far, FACES, uvs=UVS, texture=QUARTERS)
    assert_array_equal(
        colors(mesh, eye=far + FACING["eye"], target=far + FACING["target"])[..., :3], QUARTERS
    )


def test_arrays_look_like_the_same_mesh_in_a_file():
    ball = trimesh.creation.icosphere(2)
    ball.visual.vertex_colors = np.random.default_rng(1).integers(0, 256, (len(ball.vertices), 3))
    expected = rastrum.render(ball.export(file_type="ply"), size=48).color
    for source in (ball, Mesh(ball.vertices, ball.faces, colors=ball.visual.vertex_colors)):
        assert_array_equal(rastrum.render(source, size=48).color, expected)


def test_bytes_and_open_files_load_like_paths():
    path = Path("fixtures/gltf/still-life.glb")
    expected, content = rastrum.render(path, size=32).color, path.read_bytes()
    with path.open("rb") as file:
        for source in (content, bytearray(content), memoryview(content), io.BytesIO(content), file):
            assert_array_equal(rastrum.render(source, size=32).color, expected)
    text = Path("fixtures/gltf/still-life.gltf").read_bytes()
    assert_array_equal(rastrum.render(text, size=32, asset_root="fixtures/gltf").color, expected)


def test_trimesh_visuals():
    def square(**keywords):
        return trimesh.Trimesh(SQUARE, FACES, process=False, **keywords)

    textured = square(visual=trimesh.visual.TextureVisuals(uv=UVS, image=Image.fromarray(QUARTERS)))
    assert_array_equal(colors(textured)[..., :3], QUARTERS)
    assert_array_equal(colors(square(face_colors=QUARTERS[1]))[0, 0, :3], QUARTERS[1, 1])
    assert_array_equal(colors(square()), colors(Mesh(SQUARE, FACES)))
    assert colors(trimesh.PointCloud([[1, 1, 0]], colors=[[9, 80, 7, 255]]))[0, 0].tolist() == [9, 80, 7, 255]
    assert colors(trimesh.PointCloud([[1, 1, 0]])).all()
    strokes = [trimesh.path.entities.Line(ends) for ends in ([0, 1], [2, 3, 0])]
    outline = colors(trimesh.path.Path3D(strokes, SQUARE), size=16, line_width=2)[..., 3]
    assert outline[0, 8] and outline[8, 0] and outline[-1, 8] and not outline[2:-2, 2:].any()


def test_a_trimesh_scene_looks_like_its_own_gltf_file():
    random = np.random.default_rng(2)

    def image(low=0):
        return Image.fromarray(random.integers(low, 256, (4, 4, 3), np.uint8))

    material = trimesh.visual.material.PBRMaterial(
        baseColorFactor=[255, 204, 102, 255],
        baseColorTexture=image(),
        metallicRoughnessTexture=image(),
        roughnessFactor=0.7,
        normalTexture=image(128),
        occlusionTexture=image(),
        emissiveTexture=image(),
        emissiveFactor=[0.1, 0, 0.2],
    )
    visual = trimesh.visual.TextureVisuals(uv=UVS, material=material)
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.Trimesh(SQUARE, FACES, visual=visual), node_name="first", geom_name="card")
    scene.graph.update(
        "second", matrix=trimesh.transformations.rotation_matrix(1, [0, 1, 0]), geometry="card"
    )
    converted = rastrum.load(scene)
    assert sorted(member.name for member in converted.objects) == ["first", "second"]
    ours, theirs = (
        rastrum.render(source, size=48).color for source in (converted, scene.export(file_type="glb"))
    )
    assert_allclose(ours.astype(int), theirs, atol=1)


def test_points_with_a_radius_grow_as_they_come_nearer():
    points = np.array([[-0.3, 0, 2], [0.6, 0, 4]])
    camera = {"size": 200, "pose": np.eye(4), "axes": "opencv", "intrinsics": (400, 400, 99.5, 99.5)}
    outputs = ("color", "depth", "triangles")
    frame = rastrum.render(rastrum.Mesh(points, radius=0.125), outputs=outputs, **camera)
    for number, depth in ((1, 2), (2, 4)):
        seen = frame.triangles == number
        assert seen.sum() == pytest.approx(np.pi * (400 * 0.125 / depth) ** 2, rel=0.03)
        assert (frame.depth[seen] == depth).all()

    by_keyword = rastrum.render(rastrum.Mesh(points), point_radius=0.125, **camera)
    assert np.array_equal(by_keyword.color, frame.color)


@pytest.mark.parametrize("radius", [0, -1, np.nan, np.inf, [1, 2], "1 m"])
def test_a_radius_must_be_one_length(radius):
    with pytest.raises((ValueError, TypeError), match="radius"):
        rastrum.Mesh(np.eye(3), radius=radius)
    with pytest.raises((ValueError, TypeError), match="point_radius"):
        rastrum.render(rastrum.Mesh(np.eye(3)), point_radius=radius)
