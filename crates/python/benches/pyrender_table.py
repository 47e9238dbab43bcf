"""Checks the table "Coming from pyrender" in docs/python.md by drawing each row with both renderers.

    python crates/python/benches/pyrender_table.py [FOLDER_FOR_PICTURES]

It needs trimesh, pyrender, and a Mesa with EGL and llvmpipe where the loader finds it. Each row is also
drawn with a likely mistake, which must not agree. It exits with 1 if a row fails either way.
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from peer import start_pyrender
from PIL import Image
from scipy.ndimage import minimum_filter
from trimesh.transformations import euler_matrix, translation_matrix

import rastrum
from rastrum import Material, Mesh

SIZE = (200, 150)
# The mean difference in codes, once the differences that the manual states are taken out.
MOST_ERROR = 2.0

CAMERA = euler_matrix(-0.4, 0.5, 0) @ translation_matrix((0, 0, 4))
LAMP = euler_matrix(-0.8, 0.2, 0) @ translation_matrix((0, 0, 3))
MOVED = translation_matrix((0.5, 0.2, 0)) @ euler_matrix(0.5, 0.2, 0.9)
FOV = 40
CLAY = (0.7, 0.4, 0.2)
DARK = ("directional", (0, 0, 1), 0)
BALL = trimesh.creation.icosphere(4)
BOX = trimesh.creation.box((1.5, 1.5, 1.5))

pyrender, renderer = start_pyrender(SIZE)
Flags = pyrender.RenderFlags

# A row's name, pyrender's picture, ours by the table, and ours with a mistake.
Row = tuple[str, np.ndarray, np.ndarray, np.ndarray]


def their_mesh(shape: Any = BALL, **keywords: Any) -> Any:
    factors = {"baseColorFactor": (*CLAY, 1.0), "metallicFactor": 0.0, "roughnessFactor": 0.7}
    material = pyrender.MetallicRoughnessMaterial(**factors | keywords)
    return pyrender.Mesh.from_trimesh(shape.copy(), material)


def our_mesh(shape: Any = BALL, material: Material | None = None, **keywords: Any) -> Mesh:
    material = material or Material(CLAY, metallic=0, roughness=0.7, double_sided=False)
    return Mesh(
        shape.vertices, shape.faces, material=material, **{"normals": shape.vertex_normals} | keywords
    )


def their_scene(
    *meshes: Any,
    camera: Any = None,
    light: Any = "sun",
    lamp: np.ndarray = LAMP,
    ambient: float = 0.05,
    f0: float = 0.04,
) -> Any:
    """pyrender's diffuse light is darker by the share `f0`, so its light is made that much brighter."""
    scene = pyrender.Scene(ambient_light=[float(ambient)] * 3)
    for mesh in meshes:
        scene.add(mesh)
    scene.add(camera or pyrender.PerspectiveCamera(math.radians(FOV)), pose=CAMERA)
    if light is not None:
        light = pyrender.DirectionalLight(intensity=3) if light == "sun" else light
        light.intensity /= 1 - f0
        scene.add(light, pose=lamp)
    return scene


def their_picture(scene: Any, flags: int = Flags.NONE) -> np.ndarray:
    """In sRGB, where pyrender has a gamma of 2.2. FLAT has no curve at all."""
    codes = renderer.render(scene, flags)[0]
    if flags & Flags.FLAT:
        return codes
    light = (codes / 255) ** 2.2
    return np.rint(255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055))


def theirs(*meshes: Any, flags: int = Flags.NONE, **keywords: Any) -> np.ndarray:
    return their_picture(their_scene(*meshes, **keywords), flags)


def reflectance(color: float, metallic: float) -> float:
    return 0.04 * (1 - metallic) + color * metallic


def our_frame(source: Any, **keywords: Any) -> rastrum.Frame:
    camera = {"size": SIZE, "pose": CAMERA, "axes": "opengl", "fov": FOV}
    look = {"background": "#ffffff", "environment": "none", "tonemap": "none"}
    lights = {"light": ("directional", LAMP[:3, 2], 3), "ambient": 0.05}
    return rastrum.render(source, **camera | look | lights | keywords)


def ours(source: Any, **keywords: Any) -> np.ndarray:
    return our_frame(source, **keywords).color[..., :3]


def scenes() -> Iterator[Row]:
    ball = our_mesh()
    defaults = {"background": None, "environment": None, "tonemap": None}
    yield "background and tone", theirs(their_mesh()), ours(ball), ours(ball, **defaults)

    their, our = their_scene(), rastrum.Scene()
    node, member = their.add(their_mesh(BOX), pose=MOVED), our.add(our_mesh(BOX), MOVED)
    added = ours(our)
    yield "add", their_picture(their), added, ours(our_mesh(BOX))

    their.remove_node(their.add(their_mesh()))
    our.remove(our.add(ball))
    their.set_pose(node, np.linalg.inv(MOVED))
    member.transform = np.linalg.inv(MOVED)
    yield "set_pose, remove_node", their_picture(their), ours(our), added


def meshes() -> Iterator[Row]:
    plain = Material(0.3, metallic=0.2, roughness=0.8, double_sided=False)
    converted = pyrender.Mesh.from_trimesh(BOX.copy())
    yield (
        "default material",
        theirs(converted, f0=reflectance(0.3, 0.2)),
        ours(our_mesh(BOX, plain)),
        ours(our_mesh(BOX, Material())),
    )

    # Its faces share no vertices, as along a seam of a texture.
    apart = BOX.copy()
    apart.unmerge_vertices()
    welded = ours(our_mesh(apart, normals=None), vertex_normals="angle")
    yield "smooth", theirs(their_mesh(apart)), ours(our_mesh(apart)), welded

    faceted = pyrender.Mesh.from_trimesh(BOX.copy(), smooth=False)
    yield (
        "smooth=False",
        theirs(faceted, f0=reflectance(0.3, 0.2)),
        ours(our_mesh(BOX, plain, normals=None)),
        ours(our_mesh(BOX, plain)),
    )

    painted = BALL.copy()
    painted.visual.vertex_colors = colors = np.uint8(130 + 100 * BALL.vertices)
    white = Material(1, metallic=0.2, roughness=0.8, double_sided=False)
    linear, srgb = (our_mesh(BALL, white, colors=colors, color_space=space) for space in ("linear", "srgb"))
    yield (
        "vertex colours",
        theirs(pyrender.Mesh.from_trimesh(painted), f0=reflectance(1, 0.2)),
        ours(linear),
        ours(srgb),
    )

    points = np.mgrid[-1:1:6j, -1:1:6j, 0:1].reshape(3, -1).T
    colors = points / 3 + 0.4
    renderer.point_size = 9
    dots = theirs(pyrender.Mesh.from_points(points, colors), flags=Flags.FLAT)
    cloud = Mesh(points, colors=colors)
    yield "from_points", dots, ours(cloud, shading="unlit", point_size=9), ours(cloud, shading="unlit")

    bowl = trimesh.Trimesh(BALL.vertices, BALL.faces[BALL.triangles_center[:, 2] < 0])
    two_sided = our_mesh(bowl, Material(CLAY, metallic=0, roughness=0.7))
    yield "culling", theirs(their_mesh(bowl)), ours(our_mesh(bowl)), ours(two_sided)

    ambient = {"light": DARK, "ambient": 0.6}
    unculled = theirs(their_mesh(bowl), flags=Flags.SKIP_CULL_FACES, light=None, ambient=0.6)
    yield "SKIP_CULL_FACES", unculled, ours(two_sided, **ambient), ours(our_mesh(bowl), **ambient)


def materials() -> Iterator[Row]:
    # At a slant the two shade a rough metal differently, so the plate faces the camera.
    plate = trimesh.creation.box((2, 2, 0.01), CAMERA @ translation_matrix((0, 0, -4)))
    plate.unmerge_vertices()
    bare = theirs(pyrender.Mesh.from_trimesh(plate, pyrender.MetallicRoughnessMaterial()), f0=0)
    metal = Material(1, metallic=1, roughness=1, double_sided=False)
    yield "material's defaults", bare, ours(our_mesh(plate, metal)), ours(our_mesh(plate, Material()))

    flat = theirs(their_mesh(), flags=Flags.FLAT)
    coded = Material("#" + bytes(round(255 * channel) for channel in CLAY).hex())
    yield "FLAT", flat, ours(our_mesh(BALL, coded), shading="unlit"), ours(our_mesh(), shading="unlit")


def cameras() -> Iterator[Row]:
    their, our = their_mesh(BOX), our_mesh(BOX)
    yield "PerspectiveCamera", theirs(their), ours(our), ours(our, fov=FOV * SIZE[0] / SIZE[1])

    # Stripes two pixels wide show half a pixel's shift.
    bars = [trimesh.creation.box((0.04, 2, 0.01), translation_matrix((x / 12, 0, 0))) for x in range(-12, 13)]
    fence = trimesh.util.concatenate(bars)
    pinhole = theirs(their_mesh(fence), camera=pyrender.IntrinsicsCamera(210, 180, 90, 80))
    shifted, same = ((210, 180, 90 - shift, 80 - shift) for shift in (0.5, 0))
    yield (
        "IntrinsicsCamera",
        pinhole,
        *(ours(our_mesh(fence), fov=None, intrinsics=k) for k in (shifted, same)),
    )

    parallel = theirs(their, camera=pyrender.OrthographicCamera(9, 1.5))
    yield "OrthographicCamera", parallel, *(ours(our, fov=None, orthographic=height) for height in (3, 1.5))

    clipped = theirs(their, camera=pyrender.PerspectiveCamera(math.radians(FOV), 3.2, 4))
    yield "znear, zfar", clipped, ours(our, near=3.2, far=4), ours(our)


def lights() -> Iterator[Row]:
    their, our = their_mesh(), our_mesh()
    tint = np.array([1, 0.6, 0.3])
    sun = theirs(their, light=pyrender.DirectionalLight(tint, 3))
    toward, away = (ours(our, light=("directional", sign * LAMP[:3, 2], 3 * tint)) for sign in (1, -1))
    yield "DirectionalLight", sun, toward, away

    bulb = theirs(their, light=pyrender.PointLight(tint, 12))
    yield "PointLight", bulb, *(ours(our, light=("point", LAMP[:3, 3], power * tint)) for power in (12, 4))

    spot = theirs(their, light=pyrender.SpotLight(tint, 12, innerConeAngle=0.1, outerConeAngle=0.25))
    cones = np.degrees([0.1, 0.25]), (0.1, 0.25)
    beams = [("spot", LAMP[:3, 3], -LAMP[:3, 2], cone, 12 * tint) for cone in cones]
    yield "SpotLight", spot, *(ours(our, light=beam) for beam in beams)

    yield "ambient_light", theirs(their, ambient=0.3), ours(our, ambient=0.3), ours(our)
    alone = theirs(their, light=None, ambient=0.3)
    yield "no lights", alone, ours(our, light=DARK, ambient=0.3), ours(our, light=None, ambient=0.3)

    floor = trimesh.creation.box((4, 0.1, 4), translation_matrix((0, -1.05, 0)))
    floor.unmerge_vertices()
    aside = euler_matrix(-0.7, 2.2, 0)
    shaded = theirs(their, their_mesh(floor), lamp=aside, flags=Flags.SHADOWS_DIRECTIONAL)
    stage = rastrum.Scene([our, our_mesh(floor)])
    low_sun = ("directional", aside[:3, 2], 3)
    yield "SHADOWS_DIRECTIONAL", shaded, ours(stage, light=low_sun, shadows=True), ours(stage, light=low_sun)


def ground_truth() -> Iterator[Row]:
    def shown(depth: np.ndarray) -> np.ndarray:
        """One code is a 200th of a unit."""
        return np.dstack([np.where(depth > 0, (depth - 2.9) * 200, 255)] * 3)

    depth = renderer.render(their_scene(their_mesh()), Flags.DEPTH_ONLY)
    near, far = (
        our_frame(our_mesh(), outputs="depth", pose=CAMERA @ translation_matrix((0, 0, z))) for z in (0, 0.05)
    )
    yield "DEPTH_ONLY", shown(depth), shown(near.depth), shown(far.depth)

    their, our = their_scene(), rastrum.Scene()
    labels = {}
    for shape, pose, number in ((BALL, np.eye(4), 60), (BOX, MOVED, 170)):
        labels[their.add(their_mesh(shape), pose=pose)] = (number,) * 3
        our.add(our_mesh(shape), pose, id=number)
    segments = renderer.render(their, Flags.SEG, seg_node_map=labels)[0]
    yield (
        "SEG",
        segments,
        *(np.dstack([our_frame(scene, outputs="ids").ids] * 3) for scene in (our, rastrum.Scene([our]))),
    )


def error(their: np.ndarray, our: np.ndarray) -> float:
    """The mean over the pixels where either drew. Edges, which the two smooth differently, count least."""
    difference = np.abs(their.astype(float) - our).mean(axis=2)
    is_drawn = (their != their[0, 0]).any(axis=2) | (our != our[0, 0]).any(axis=2)
    return float(minimum_filter(difference, 2)[is_drawn].mean())


def main() -> None:
    failures = 0
    for rows in (scenes, meshes, materials, cameras, lights, ground_truth):
        for name, their, our, mistaken in rows():
            holds = error(their, our) <= MOST_ERROR < error(their, mistaken)
            failures += not holds
            verdict = "ok" if holds else "FAILED"
            print(
                f"{name:24} {error(their, our):5.1f}, with a mistake {error(their, mistaken):5.1f}: {verdict}"
            )
            for folder in sys.argv[1:2]:
                strip = np.hstack([their, our, mistaken]).clip(0, 255).astype(np.uint8)
                Image.fromarray(strip).save(Path(folder, f"{name}.png"))
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
