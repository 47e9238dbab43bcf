"""Times the Python package: the cost of a call, the first picture, and a race with pyrender.

    python crates/python/benches/speed.py --rastrum target/release/rastrum

It needs a release wheel, trimesh, pyrender, and a Mesa with EGL and llvmpipe where the loader finds it.
It exits with 1 if a target is missed, or if the two renderers' pictures disagree.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh
from peer import start_pyrender

import rastrum

SIZE = (640, 480)
OUTPUTS = ("color", "depth")
FOV, NEAR, FAR = 30, 0.5, 20
COLOR, ROUGHNESS = (0.7, 0.4, 0.2), 0.5
# Towards the light.
LIGHT, INTENSITY, AMBIENT = (0.3, 0.6, 0.74), 2.5, 0.1
VIEWS = 24

MOST_CALL_MS, MOST_START_MS, LEAST_SPEEDUP = 0.1, 100, 5
# pyrender has a plain gamma curve for sRGB, and its depth is that of one of its four samples.
LEAST_DECIBELS, MOST_DEPTH_ERROR, LEAST_OVERLAP = 30, 2e-3, 0.98

FIRST_PICTURE = """
import sys, time, numpy
start = time.perf_counter()
import rastrum
imported = time.perf_counter()
assert rastrum.render(rastrum.load(sys.argv[1])).color.any()
print(imported - start, time.perf_counter() - start)
"""


def ring(sections):
    """A smooth torus of `sections` squared triangles."""
    mesh = trimesh.creation.torus(0.7, 0.3, major_sections=sections, minor_sections=sections // 2)
    return trimesh.Trimesh(mesh.vertices, mesh.faces, vertex_normals=mesh.vertex_normals, process=False)


def best_ms(draw, views, rounds):
    """The mean over the views of each one's best time, which is what `rastrum bench` reports."""
    best = [math.inf] * len(views)
    for _ in range(rounds):
        for index, view in enumerate(views):
            start = time.perf_counter()
            draw(view)
            best[index] = min(best[index], time.perf_counter() - start)
    return statistics.mean(best) * 1e3


def verdict(is_met):
    return "ok" if is_met else "MISSED"


def call_cost(binary, model, size, threads):
    """Each call starts from keywords, and returns arrays that no earlier frame shares."""
    folder = model.parent
    command = [binary, "bench", model, "--json", "--size", "{}x{}".format(*size), "--turntable", str(VIEWS)]
    command += ["--eye", "0,1,4", "--target", "0,0,0", "-o", folder / "a.png", "--depth", folder / "a.npy"]
    command += ["--threads", str(threads)] if threads else []
    scene = rastrum.load(model, threads=threads)
    angles = np.arange(VIEWS) * math.tau / VIEWS
    eyes = [(4 * math.sin(angle), 1, 4 * math.cos(angle)) for angle in angles]

    def draw(eye):
        return rastrum.render(scene, size=size, outputs=OUTPUTS, eye=eye, target=(0, 0, 0), threads=threads)

    # The two take turns, so that both meet the same state of the machine.
    native, python = math.inf, math.inf
    for _ in range(15):
        native = min(native, json.loads(subprocess.check_output(command))["mean_ms"])
        python = min(python, best_ms(draw, eyes, rounds=2))
    is_same = np.array_equal(draw(eyes[0]).depth, np.load(folder / "a.npy"))
    is_met = is_same and python - native < MOST_CALL_MS
    print(
        f"call at {size[0]}x{size[1]}, threads={threads}: Rust {native:.3f} ms, Python {python:.3f} ms, "
        f"{python - native:+.3f} ms: {verdict(is_met) if is_same else 'DIFFERENT PICTURES'}"
    )
    return is_met


def first_picture(model):
    command = [sys.executable, "-c", FIRST_PICTURE, model]
    runs = [[float(word) * 1e3 for word in subprocess.check_output(command).split()] for _ in range(15)]
    imported, drawn = np.median(runs, axis=0)
    is_met = drawn < MOST_START_MS
    print(f"import {imported:.1f} ms, first picture at 1024x1024 after {drawn:.1f} ms: {verdict(is_met)}")
    return is_met


class Pyrender:
    """pyrender draws with 4x MSAA and glTF's reflectance, as Rastrum does by default."""

    def __init__(self):
        self.module, self.renderer = start_pyrender(SIZE)

    def drawer(self, mesh):
        pyrender = self.module
        material = pyrender.MetallicRoughnessMaterial(
            baseColorFactor=(*COLOR, 1.0), metallicFactor=0.0, roughnessFactor=ROUGHNESS
        )
        scene = pyrender.Scene(bg_color=(0.0, 0.0, 0.0, 0.0), ambient_light=[AMBIENT] * 3)
        scene.add(pyrender.Mesh.from_trimesh(mesh, material))
        toward_light = trimesh.geometry.align_vectors((0, 0, 1), LIGHT)
        scene.add(pyrender.DirectionalLight(intensity=INTENSITY), pose=toward_light)
        camera = scene.add(pyrender.PerspectiveCamera(math.radians(FOV), NEAR, FAR))

        def draw(pose):
            scene.set_pose(camera, pose)
            return self.renderer.render(scene)

        return draw


def rastrum_drawer(mesh):
    material = rastrum.Material(COLOR, metallic=0, roughness=ROUGHNESS, double_sided=False)
    scene = rastrum.load(
        rastrum.Mesh(mesh.vertices, mesh.faces, normals=mesh.vertex_normals, material=material)
    )
    lens = {"axes": "opengl", "fov": FOV, "near": NEAR, "far": FAR}
    look = {"ambient": AMBIENT, "environment": "none", "tonemap": "none", "background": "#000000"}
    options = {"size": SIZE, "outputs": OUTPUTS, "light": ("directional", LIGHT, INTENSITY), **lens, **look}

    def draw(pose):
        frame = rastrum.render(scene, pose=pose, **options)
        return frame.color[..., :3], frame.depth

    return draw


def agreement(ours, theirs):
    """The PSNR where either drew, the median relative error of depth, and the outlines' overlap."""
    (color, depth), (their_color, their_depth) = ours, theirs
    either, both = (depth > 0) | (their_depth > 0), (depth > 0) & (their_depth > 0)
    error = np.mean((color[either].astype(float) - their_color[either]) ** 2)
    depth_error = np.median(np.abs(their_depth[both] / depth[both] - 1))
    return 10 * math.log10(255**2 / error), depth_error, both.sum() / either.sum()


def race(pyrender, name, mesh):
    mesh = mesh.copy(include_cache=True)
    mesh.apply_translation(-mesh.bounds.mean(axis=0))
    mesh.apply_scale(1 / np.linalg.norm(mesh.vertices, axis=1).max())
    turn, back = trimesh.transformations.euler_matrix, trimesh.transformations.translation_matrix((0, 0, 4))
    poses = [turn(-0.3, view * math.tau / VIEWS, 0) @ back for view in range(VIEWS)]
    drawers = rastrum_drawer(mesh), pyrender.drawer(mesh)
    decibels, depth_error, overlap = np.array(
        [agreement(*(draw(pose) for draw in drawers)) for pose in poses]
    ).T
    decibels, depth_error, overlap = decibels.min(), depth_error.max(), overlap.min()
    agrees = decibels >= LEAST_DECIBELS and depth_error <= MOST_DEPTH_ERROR and overlap >= LEAST_OVERLAP
    ours, theirs = (best_ms(draw, poses, rounds=5) for draw in drawers)
    is_met = agrees and theirs / ours >= LEAST_SPEEDUP
    print(
        f"{name}, {len(mesh.faces)} triangles: Rastrum {ours:.2f} ms, pyrender {theirs:.2f} ms, "
        f"{theirs / ours:.1f}x; worst view {decibels:.1f} dB, depth {depth_error:.1e}, "
        f"overlap {overlap:.3f}: {verdict(is_met) if agrees else 'DIFFERENT PICTURES'}"
    )
    return is_met


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rastrum", required=True, type=Path, help="a release build of the same source")
    parser.add_argument(
        "models", nargs="*", type=Path, help="more meshes to race on; only their shapes count"
    )
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "ring.glb")
        ring(100).export(model)
        met = [
            call_cost(arguments.rastrum, model, size, threads)
            for size in ((64, 64), SIZE)
            for threads in (None, 1)
        ]
        met.append(first_picture(model))
    pyrender = Pyrender()
    met += [race(pyrender, "ring", ring(sections)) for sections in (32, 100, 316, 1000)]
    for path in arguments.models:
        shape = trimesh.load_mesh(path)
        met.append(race(pyrender, path.name, trimesh.Trimesh(shape.vertices, shape.faces)))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
