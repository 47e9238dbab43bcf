"""The package gives the command line's bytes, for the same options."""

import json
import os
import time
import zipfile
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import rastrum
from rastrum import _given, _keywords

GROUND_TRUTH = ("depth", "normals", "ids", "triangles", "barycentrics")
STILL_LIFE = "gltf/still-life.glb"
TURNED = np.array([[0.8, 0, -0.6, 3], [0, -1, 0, 0.5], [-0.6, 0, -0.8, 4], [0, 0, 0, 1]])

CASES = [
    (STILL_LIFE, "", {}),
    ("obj/quad.obj", "--filter nearest --aa none", {"filter": "nearest", "aa": "none"}),
    ("stl/two-solids.stl", "--wireframe --ground-shadow", {"wireframe": True, "ground_shadow": True}),
    ("ply/colored-square.ply", "--up z --background #204060", {"up": "z", "background": "#204060"}),
    ("collada/signs.dae", "", {}),
    ("fbx/flag.fbx", "--time 1", {"time": 1}),
    ("off/house.off", "", {}),
    ("urdf/arm.urdf", "--joints grip=0.5", {"joints": {"grip": 0.5}}),
    ("gltf/arm.gltf", "--time 0.4", {"time": 0.4}),
    (
        STILL_LIFE,
        "--eye -1.1,2,6.3 --target 0,0.1,0 --fov 41.7",
        {"eye": np.array([-1.1, 2, 6.3]), "target": [0, 0.1, 0], "fov": np.float64(41.7)},
    ),
    (
        STILL_LIFE,
        f"--pose {','.join(map(str, TURNED.flat))} --axes opencv --intrinsics 90,95,40.5,30",
        {"pose": TURNED, "axes": "opencv", "intrinsics": [[90, 0, 40.5], [0, 95, 30], [0, 0, 1]]},
    ),
    (
        STILL_LIFE,
        "--light directional:1,2,3:0.7 --light point:0,3,1:4,3,2 --shadows on --shading phong",
        {
            "light": [("directional", (1, 2, 3), 0.7), "point:0,3,1:4,3,2"],
            "shadows": True,
            "shading": "phong",
        },
    ),
    (
        STILL_LIFE,
        "--light spot:0,4,0:0,-1,0:10,30:9 --environment fixtures/gltf/tiles.png",
        {
            "light": ("spot", (0, 4, 0), (0, -1, 0), (10, 30), 9),
            "environment": Path("fixtures/gltf/tiles.png"),
        },
    ),
    (STILL_LIFE, "--kd-map marble --subdivide 1 --seed 3", {"kd_map": "marble", "subdivide": 1, "seed": 3}),
]


@pytest.mark.parametrize(("model", "flags", "keywords"), CASES)
def test_a_frame_has_the_same_bytes(command_line, model, flags, keywords):
    arrays = " ".join(f"--{name} {name}.npy" for name in GROUND_TRUTH)
    command_line(f"render fixtures/{model} --size 96x64 -o color.png {arrays} {flags}")
    scene = rastrum.load(f"fixtures/{model}")
    # The second call draws into the first one's memory, with its shadows and its environment.
    for _ in range(2):
        frame = rastrum.render(scene, size=(96, 64), outputs=("color", *GROUND_TRUTH), **keywords)
        assert frame.depth.any()
        assert_array_equal(frame.color, Image.open("color.png"), strict=True)
        for name in GROUND_TRUTH:
            assert_array_equal(getattr(frame, name), np.load(f"{name}.npy"), strict=True)
        for name in frame.outputs:
            getattr(frame, name).fill(77)
        del frame


@pytest.mark.parametrize(
    ("model", "keywords"),
    [(STILL_LIFE, {"turntable": 3}), (STILL_LIFE, {"views": 3, "seed": 5}), ("gltf/arm.gltf", {"frames": 3})],
)
def test_a_series_has_the_same_bytes(command_line, model, keywords):
    flags = " ".join(f"--{name} {value}" for name, value in keywords.items())
    command_line(f"render fixtures/{model} --size 48 -o view.png {flags}")
    command_line(f"render fixtures/{model} --cameras transforms.json -o listed.png --transforms again.json")
    scene = rastrum.load(f"fixtures/{model}")
    for stem, options in (("view", {"size": 48, **keywords}), ("listed", {"cameras": "transforms.json"})):
        frames = [frame.color for frame in rastrum.render_series(scene, **options)]
        assert_array_equal(frames, [Image.open(f"{stem}_000{index}.png") for index in range(3)])
        assert not np.array_equal(frames[0], frames[1])


def test_a_3mf_file_in_memory_has_the_same_bytes(command_line):
    with zipfile.ZipFile("tiles.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("fixtures/3mf/tiles.model", "3D/3dmodel.model")
        archive.write("fixtures/gltf/quad.png", "3D/Textures/Half clear.png")
    command_line("render tiles.3mf --size 48 -o color.png")
    scene = rastrum.load(Path("tiles.3mf").read_bytes())
    assert_array_equal(rastrum.render(scene, size=48).color, Image.open("color.png"), strict=True)
    assert [scene.info()[fact] for fact in ("format", "unit", "up")] == ["3MF", "cm", "z"]


def test_a_bare_cloud_has_the_same_bytes(command_line):
    points = np.array([(x, y, x * y // 20) for x in range(30) for y in range(30)])
    Path("cloud.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in points))
    command_line("render cloud.obj --size 96x64 -o color.png")
    for cloud in (rastrum.load("cloud.obj"), rastrum.Mesh(points)):
        color = rastrum.render(cloud, size=(96, 64)).color
        assert_array_equal(color, Image.open("color.png"), strict=True)
        # It is shaded, so its points differ in colour.
        assert len(np.unique(color[color[..., 3] == 255], axis=0)) > 20


def test_every_layer_has_a_type(still_life):
    names = get_args(_keywords.Output)
    with pytest.raises(ValueError, match=f"one or more of {', '.join(names)}$"):
        rastrum.render(still_life, outputs="other")
    assert set(names) <= rastrum.Frame.__annotations__.keys()


def test_messages_name_keywords_and_leave_the_users_text_alone(still_life):
    with pytest.raises(ValueError, match='line_width cannot be "a --line-width b"'):
        rastrum.render(still_life, line_width="a --line-width b")
    with pytest.raises(MemoryError, match="; max_memory raises the limit"):
        rastrum.render(still_life, size=4096, max_memory="8M")
    assert "It needs axes" in rastrum.render.__doc__


def test_info_is_the_same(command_line, still_life):
    assert still_life.info() == json.loads(command_line(f"info fixtures/{STILL_LIFE} --json"))
    assert still_life.bounds.tolist() == [still_life.info()["bounds"][end] for end in ("min", "max")]


def test_every_flag_has_a_type_and_help():
    assert _keywords.SeriesOptions.__annotations__.keys() == _given.NAMES
    manual = rastrum.render.__doc__ + rastrum.render_series.__doc__
    assert [name for name in _given.NAMES if f" {name}=" not in manual] == []


def test_an_environment_is_read_again_even_if_a_new_file_keeps_the_old_time(still_life):
    def corner():
        return rastrum.render(still_life, size=16, environment="sky.bmp", background="environment").color[
            0, 0
        ]

    Image.new("RGB", (8, 4), "red").save("sky.bmp")
    written = os.stat("sky.bmp").st_mtime_ns
    assert corner()[:3].argmax() == 0
    time.sleep(0.02)  # A file system's clock moves in ticks.
    Image.new("RGB", (8, 4), "blue").save("sky.bmp")
    os.utime("sky.bmp", ns=(written, written))
    assert corner()[:3].argmax() == 2
