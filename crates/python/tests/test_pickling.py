"""Copies of scenes and meshes are drawn as their originals are, and go their own way."""

import base64
import copy
import json
import pickle
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rastrum
from rastrum import Material, Mesh, Scene, render, render_series

FIXTURES = Path(__file__).resolve().parents[3] / "fixtures"
SUFFIXES = (".gltf", ".glb", ".obj", ".ply", ".stl", ".dae", ".fbx", ".off", ".urdf")
MODELS = sorted(path for path in FIXTURES.glob("*/*") if path.suffix in SUFFIXES)
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
NOISE = np.random.default_rng(0).integers(0, 256, (256, 256, 4), np.uint8)


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


def square(**keywords):
    return Mesh(SQUARE, [[0, 1, 2], [0, 2, 3]], uvs=SQUARE[:, :2], **keywords)


def assert_drawn_alike(one, other, **options):
    outputs = ("linear", "depth", "ids", "triangles")
    frames = [render(scene, size=48, outputs=outputs, shadows=True, **options) for scene in (one, other)]
    for name in outputs:
        assert_array_equal(getattr(frames[0], name), getattr(frames[1], name))


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.name)
def test_a_files_scene(model):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rastrum.ModelWarning)
        scene = rastrum.load(model)
    twin = pickled(scene)
    assert_drawn_alike(twin, scene)
    assert twin.info() == scene.info()
    assert [item.name for item in twin.objects] == [item.name for item in scene.objects]


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
def test_a_copy_is_animated_without_its_file(duplicate):
    shutil.copytree(FIXTURES / "gltf", "own")
    arm = rastrum.load("own/arm.gltf", animation="hop")
    shutil.rmtree("own")
    frames = [
        [frame.color for frame in render_series(one, size=32, frames=3)] for one in (arm, duplicate(arm))
    ]
    assert_array_equal(*frames)
    for animation in range(len(arm.info()["animations"])):
        assert_drawn_alike(duplicate(arm), arm, animation=animation, time=0.3)


@pytest.mark.parametrize("image", [NOISE, NOISE[..., 0], NOISE[..., :3], NOISE / 256])
def test_a_mesh_with_every_kind_of_texture(image):
    material = Material(texture=image, normal_map=image, emissive=0.1, emissive_map=image, roughness=0.3)
    mesh = square(material=material, normals="angle", colors=np.eye(4, 3))
    assert_drawn_alike(pickled(mesh), mesh)
    assert_drawn_alike(square(material=pickled(material)), square(material=material))


def test_points_keep_their_radius():
    dots = Mesh(np.eye(3), radius=0.3)
    assert_drawn_alike(pickled(dots), dots)


def test_a_material_with_every_extension():
    film = {"iridescence": 1, "iridescence_thickness_map": NOISE, "iridescence_thinnest": 200}
    glass = {"transmission": 0.3, "thickness": 0.2, "dispersion": 1, "ior": 1.7}
    mesh = square(
        material=Material(anisotropy=0.8, anisotropy_rotation=30, diffuse_transmission=0.4, **film, **glass)
    )
    assert_drawn_alike(pickled(mesh), mesh)


@pytest.mark.parametrize(
    "path",
    [
        "/materials/0/pbrMetallicRoughness/metallicFactor",
        "/extensions/KHR_lights_punctual/lights/0/intensity",
        "/cameras/0/perspective/yfov",
    ],
)
def test_a_pickle_animates_materials_lights_and_cameras(path):
    model = json.loads((FIXTURES / "gltf/quad.gltf").read_text())
    # So bright a sun is dimmed as it is read.
    model["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 90}]}}
    model["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]
    model["scenes"][0]["nodes"].append(len(model["nodes"]))
    lamp = {"KHR_lights_punctual": {"light": 0}}
    model["nodes"].append({"camera": 0, "translation": [0, 0, 3], "extensions": lamp})
    keys = base64.b64encode(np.float32([0, 1]).tobytes()).decode()
    model["buffers"].append({"byteLength": 8, "uri": f"data:application/octet-stream;base64,{keys}"})
    model["bufferViews"].append({"buffer": len(model["buffers"]) - 1, "byteLength": 8})
    accessor = {
        "bufferView": len(model["bufferViews"]) - 1,
        "componentType": 5126,
        "count": 2,
        "type": "SCALAR",
    }
    model["accessors"].append(accessor | {"min": [0], "max": [1]})
    pointer = {"KHR_animation_pointer": {"pointer": path}}
    channel = {"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}
    sampler = dict.fromkeys(("input", "output"), len(model["accessors"]) - 1)
    model["animations"] = [{"channels": [channel], "samplers": [sampler]}]
    scene = rastrum.load(json.dumps(model).encode(), asset_root=FIXTURES / "gltf", time=0.5)

    for twin in (pickled(scene), copy.deepcopy(scene)):
        assert_drawn_alike(twin, scene, camera=0)
        assert_drawn_alike(twin, scene, camera=0, time=1)
        half, full = (render(twin, size=32, camera=0, time=time, outputs="linear") for time in (0.5, 1))
        assert not np.array_equal(half.linear, full.linear)


def test_what_is_shared_is_written_once():
    material = Material(texture=NOISE)
    cloud = Mesh(np.zeros((NOISE.size // 16, 3)))
    scene = Scene([square(material=material) for _ in range(20)] + [cloud] * 20)
    scene.add(square()).material = material
    assert len(pickle.dumps((scene, material, cloud))) < 2.2 * NOISE.size


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
def test_a_copy_keeps_its_edits_and_follows_its_own_meshes(duplicate, still_life):
    mesh = square()
    mesh.update(SQUARE * 2)
    scene = Scene([still_life, mesh, mesh], up="-z")
    scene.objects[0].casts_shadows = False
    scene.objects[1].material = Material("#ff0000")
    scene.objects[1].transform = np.diag([2, 1, 1, 1])
    scene.objects[2].visible = False

    item, twin, twins_mesh = duplicate((scene.objects[2], scene, mesh))
    assert_drawn_alike(twin, scene)
    assert item is twin.objects[2] and not twin.objects[1].transform.flags.writeable

    before = scene.bounds
    twins_mesh.update(SQUARE * 9)
    item.visible = True
    assert twin.bounds[1, 0] == 18
    assert_array_equal(scene.bounds, before)
    mesh.update(SQUARE * 9)
    scene.objects[2].visible = True
    assert_drawn_alike(twin, scene)


def test_a_shallow_copy_of_a_mesh_has_its_own_vertices():
    mesh = square()
    copy.copy(mesh).update(SQUARE * 5)
    assert Scene([mesh]).bounds.max() == 1


def test_a_new_process_draws_a_pickled_scene(still_life, in_new_process):
    still_life.add(square(texture=NOISE))
    Path("scene").write_bytes(pickle.dumps(still_life))
    in_new_process("""
        import pickle
        scene = pickle.load(open("scene", "rb"))
        import rastrum
        rastrum.render(scene, size=48).save("color.npy")
    """)
    assert_array_equal(np.load("color.npy"), render(still_life, size=48).color)


def test_another_versions_pickle_is_refused():
    version = rastrum.__version__.encode()
    with pytest.raises(ValueError, match="cannot read a pickle of Rastrum"):
        pickle.loads(pickle.dumps(square()).replace(version, b"9" * len(version)))
