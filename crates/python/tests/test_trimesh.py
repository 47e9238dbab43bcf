"""trimesh's objects look as their files do."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import MultiMaterial, PBRMaterial, SimpleMaterial

import rastrum

SQUARE = np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
UVS = SQUARE[:, :2] / 2
WHITE = Image.new("RGB", (4, 4), "white")
# The square fills this view exactly.
FACING = {"eye": (1, 1, 5), "target": (1, 1, 0), "orthographic": 2}


def square(faces=FACES, **visual):
    return trimesh.Trimesh(SQUARE, faces, visual=TextureVisuals(**visual), process=False)


def unlit(source):
    return rastrum.render(source, size=2, shading="unlit", aa="none", **FACING).color


def normals(source):
    return rastrum.render(source, size=32, outputs="normals").normals


@pytest.mark.parametrize(
    "shape", [trimesh.creation.box, trimesh.creation.icosphere, trimesh.primitives.Cylinder]
)
def test_normals_that_trimesh_computed_change_nothing(shape):
    plain, asked = shape(), shape()
    assert len(asked.vertex_normals) == len(asked.vertices)
    assert_array_equal(normals(asked), normals(plain))

    moved = trimesh.transformations.euler_matrix(1, 2, 3)
    moved[:3, 3] = 7
    assert_array_equal(normals(asked.apply_transform(moved)), normals(plain.apply_transform(moved)))


def test_an_stl_file_stays_flat():
    trimesh.creation.icosphere(1).export("ball.stl")
    ball = trimesh.load_mesh("ball.stl")
    before = normals(ball)
    assert len(ball.vertex_normals)
    assert_array_equal(normals(ball), before)


@pytest.mark.parametrize("name", ["ball.glb", "ball.obj", "ball.ply"])
def test_a_files_normals_are_kept(name):
    ball = trimesh.creation.icosphere(1)
    flat = normals(ball)
    assert len(ball.vertex_normals)
    ball.export(name)
    assert np.abs(normals(name) - flat).max() > 0.1
    assert_allclose(normals(trimesh.load(name, process=False)), normals(name), atol=1e-3)


def test_given_normals_are_kept():
    tilted = trimesh.Trimesh(SQUARE, FACES, vertex_normals=[[0.6, 0, 0.8]] * 4, process=False)
    assert_allclose(normals(tilted)[16, 16], [0.6, 0, 0.8], atol=1e-3)


def test_each_face_has_its_own_material_and_keeps_its_number():
    red = SimpleMaterial(diffuse=[255, 0, 0, 255])
    blue = PBRMaterial(baseColorTexture=Image.new("RGB", (1, 1), "blue"))
    mesh = square(uv=UVS, material=MultiMaterial([red, SimpleMaterial(), blue]), face_materials=[2, 0])
    assert unlit(mesh)[[1, 0], [1, 0]].tolist() == [[0, 0, 255, 255], [255, 0, 0, 255]]
    frame = rastrum.render(mesh, size=2, outputs=("ids", "triangles"), **FACING)
    assert frame.triangles[[1, 0], [1, 0]].tolist() == [1, 2]
    assert_array_equal(frame.ids, 1)


def test_face_materials_that_do_not_fit_are_refused():
    several = MultiMaterial([SimpleMaterial(), SimpleMaterial()])
    with pytest.raises(ValueError, match="face_materials must have the shape"):
        rastrum.load(square(material=several, face_materials=[0, 1, 0]))
    with pytest.raises(IndexError, match="face_materials must be whole numbers from 0 to 1"):
        rastrum.load(square(material=several, face_materials=[0, 2]))


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        (SimpleMaterial(WHITE), [255, 255, 255, 255]),
        (SimpleMaterial(WHITE, diffuse=[255, 55, 0, 102]), [255, 128, 0, 102]),
        (SimpleMaterial(diffuse=[255, 55, 0, 102]), [255, 128, 0, 102]),
        (PBRMaterial(baseColorTexture=WHITE, baseColorFactor=[255, 55, 0, 102]), [255, 128, 0, 255]),
        (
            PBRMaterial(baseColorTexture=WHITE, baseColorFactor=[255, 55, 0, 102], alphaMode="BLEND"),
            [255, 128, 0, 102],
        ),
    ],
)
def test_colour_and_opacity_multiply_a_texture(material, expected):
    assert unlit(square(uv=UVS, material=material))[0, 0].tolist() == expected


def test_gltf_vertex_colours_multiply_a_texture():
    mesh = square(uv=UVS, material=PBRMaterial(baseColorTexture=Image.new("RGB", (1, 1), "yellow")))
    mesh.visual.vertex_attributes["color"] = np.uint8([[255, 55, 255, 255]] * 4)
    mesh.export("a.glb")
    for source in (mesh, "a.glb", trimesh.load("a.glb")):
        assert unlit(source)[0, 0].tolist() == [255, 128, 0, 255]


def test_coordinates_without_a_material_look_like_none():
    assert_array_equal(unlit(square(uv=UVS)), unlit(rastrum.Mesh(SQUARE, FACES)))


def assert_alike(*sources):
    lit = {"light": "directional:1,1,2:0.8", "ambient": 0.2}
    ours, theirs = (rastrum.render(source, size=32, **lit).color for source in sources)
    assert theirs.any()
    assert_allclose(ours.astype(int), theirs, atol=1)


@pytest.mark.parametrize(
    "statements",
    [
        "Kd 0.8 0.01 0.3",
        "Kd 0.4 0.4 0.4",
        "Ks 1 1 1",
        "Kd 0.5 0.2 0.1\nKa 0 1 0\nKs 0.5 0.5 0.5\nNs 8\nKe 0 0 0.2",
        "Kd 0.5 0.2 0.1\nKs 0.5 0.5 0.5\nNs 8\nillum 1",
        "Kd 0.5 0.2 0.1\nTr 0.3",
        "map_Kd solid.png",
        "map_Kd solid.png\nKd 0 0 0",
        "map_Kd solid.png\nKd 0.4 0.4 0.4",
        "map_Kd solid.png\nKd 1 0.5 0.2\nKa 1 1 1\nd 0.5",
        "map_Kd holes.png",
        "map_Kd tinted.png",
        "map_Kd padded.png",
        "map_Kd holes.png\nd 0.9",
    ],
)
def test_an_obj_file_looks_the_same_through_trimesh(statements):
    texels = np.random.default_rng(3).integers(0, 256, (4, 4, 4), np.uint8)
    Image.fromarray(texels).save("holes.png")
    Image.fromarray(texels // np.uint8([1, 1, 1, 3])).save("tinted.png")
    Image.fromarray(texels * np.uint8([1, 1, 1, 0])).save("padded.png")
    Image.fromarray(texels[..., :3]).save("solid.png")
    Path("a.mtl").write_text(f"newmtl a\n{statements}\n")
    corners = "".join(f"v {x} {y} 0\nvt {x / 2} {y / 2}\n" for x, y, _ in SQUARE)
    Path("a.obj").write_text(f"mtllib a.mtl\nusemtl a\n{corners}f 1/1 2/2 3/3\nf 1/1 3/3 4/4\n")
    assert_alike(trimesh.load("a.obj"), "a.obj")


@pytest.mark.parametrize(
    "material",
    [
        SimpleMaterial(WHITE),
        SimpleMaterial(WHITE, diffuse=[255, 55, 0]),
        SimpleMaterial(diffuse=[255, 55, 0]),
        SimpleMaterial(diffuse=[255, 55, 0], ambient=[0, 0, 255], specular=[99, 99, 99], glossiness=9),
    ],
)
def test_a_mesh_looks_like_the_obj_file_that_trimesh_makes_of_it(material):
    mesh = square(uv=UVS, material=material)
    mesh.export("a.obj")
    assert_alike(mesh, "a.obj")
    assert_alike(trimesh.load("a.obj"), "a.obj")
