"""Times a picture with `fine` environment shadows, beside one of the same error from Blender's Cycles.

Run it with a Python that has `bpy`. The truth is a denoised picture from Cycles with many samples, and an
error is the mean difference from it, in 8-bit steps, over the model's pixels. Cycles doubles its samples until
its error is as small as rastrum's, with its denoiser and without, and counts with the quicker. Times are those
of all threads together: Cycles's without reading the model, and rastrum's as a whole process. Exits 1 if the
ratio falls short.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

FOV = 30
# From the model's centre to the eye, along Blender's axes.
VIEW = Vector((0.5, -0.8, 0.33)).normalized()


def stage(model: Path, environment: Path, size: int) -> tuple[Vector, Vector]:
    """Sets up Blender's scene, and returns the eye and its target."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(model))
    scene = bpy.context.scene

    meshes = [item for item in scene.objects if item.type == "MESH"]
    corners = np.array([mesh.matrix_world @ Vector(corner) for mesh in meshes for corner in mesh.bound_box])
    target = Vector((corners.min(axis=0) + corners.max(axis=0)) / 2)
    distance = 1.6 * float(np.linalg.norm(np.ptp(corners, axis=0)))

    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = target + VIEW * distance
    scene.camera.rotation_euler = VIEW.to_track_quat("Z", "Y").to_euler()
    scene.camera.data.angle = math.radians(FOV)
    scene.camera.data.clip_start = distance / 10
    scene.camera.data.clip_end = distance * 10

    scene.world = bpy.data.worlds.new("world")
    tree = scene.world.node_tree
    sky = tree.nodes.new("ShaderNodeTexEnvironment")
    sky.image = bpy.data.images.load(str(environment.resolve()))
    tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs[0])

    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.cycles.use_adaptive_sampling = False
    scene.cycles.pixel_filter_type = "BOX"
    return scene.camera.location, target


def processor_seconds() -> float:
    """Those of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def cycles_seconds(samples: int, denoises: bool, seed: int, picture: Path) -> float:
    scene = bpy.context.scene
    scene.cycles.samples = samples
    scene.cycles.use_denoising = denoises
    scene.cycles.seed = seed
    start = processor_seconds()
    bpy.ops.render.render()
    seconds = processor_seconds() - start
    bpy.data.images["Render Result"].save_render(str(picture))
    return seconds


def rastrum_seconds(options: argparse.Namespace, eye: Vector, target: Vector, picture: Path) -> float:
    # Blender's z is glTF's y.
    places = [f"--{name}={at.x},{at.z},{-at.y}" for name, at in (("eye", eye), ("target", target))]
    look = [f"--size={options.size}", f"--fov={FOV}", f"--environment={options.environment}", "--tonemap=none"]
    command = [options.rastrum, "render", options.model, *places, *look, "--environment-shadows=fine"]
    start = processor_seconds()
    subprocess.run([*command, f"--output={picture}"], check=True)
    return processor_seconds() - start


def pixels(picture: Path) -> np.ndarray:
    return np.array(bpy.data.images.load(str(picture)).pixels[:]).reshape(-1, 4)


def error(picture: Path, truth: np.ndarray) -> float:
    return float(np.abs(pixels(picture) - truth)[truth[:, 3] == 1, :3].mean() * 255)


def seconds_to_reach(goal: float, denoises: bool, truth: np.ndarray, most_samples: int, out: Path) -> float:
    """Between two counts of samples, time is taken to be a power of the error. If the goal is not reached, the
    last time is a lower bound."""
    name = "Cycles, denoised" if denoises else "Cycles"
    before = None
    for samples in (2**doublings for doublings in range(most_samples.bit_length())):
        picture = out / f"{name} {samples}.png"
        seconds = cycles_seconds(samples, denoises, 1, picture)
        reached = error(picture, truth)
        print(f"{name:20}{samples:8}{seconds:10.2f}{reached:8.2f}", flush=True)
        if reached <= goal:
            if before is None:
                return seconds
            share = math.log(before[1] / goal) / math.log(before[1] / reached)
            return float(before[0] * (seconds / before[0]) ** share)
        before = seconds, reached
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a glTF file without lights")
    parser.add_argument("environment", type=Path, help="a latitude-longitude .hdr file")
    parser.add_argument("--rastrum", required=True, help="path of the release binary")
    parser.add_argument("--size", type=int, default=768)
    parser.add_argument("--samples", type=int, default=128, help="those of the truth; Cycles may take half as many")
    parser.add_argument("--ratio", type=float, default=10, help="the least ratio of the times")
    options = parser.parse_args()
    out = Path(tempfile.mkdtemp(prefix="rastrum-cycles-"))

    eye, target = stage(options.model, options.environment, options.size)
    cycles_seconds(options.samples, True, 0, out / "truth.png")
    truth = pixels(out / "truth.png")

    own = min(rastrum_seconds(options, eye, target, out / "rastrum.png") for _ in range(3))
    goal = error(out / "rastrum.png", truth)
    print(f"pictures in {out}\n{'':20}{'samples':>8}{'seconds':>10}{'error':>8}")
    print(f"{'rastrum':28}{own:10.2f}{goal:8.2f}", flush=True)

    plain, denoised = (seconds_to_reach(goal, denoises, truth, options.samples // 2, out) for denoises in (False, True))
    print(f"for the same error, Cycles takes {plain / own:.1f}x as long, and {denoised / own:.1f}x with its denoiser")
    return int(min(plain, denoised) < options.ratio * own)


if __name__ == "__main__":
    sys.exit(main())
