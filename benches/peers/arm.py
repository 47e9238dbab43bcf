"""Draws 256 poses of an eight-link arm of 16,000 triangles, at 84x84 with colour and depth.

Each way of drawing ends with the stacked arrays in memory. The poses are worked out before the clock starts.

usage: arm.py batch|loop|mujoco DEPTH.npy [KEYWORD=VALUE...]   (prints one JSON object)
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np

FRAMES = 256
LINKS = 8
SIDE = 84
LINK_LENGTH = 0.15
FOV = 45
EYE = (0.0, -1.7, 0.55)
TARGET = (0.0, 0.0, 0.55)
COLORS = np.random.default_rng(1).uniform(0.1, 0.9, (LINKS, 3))
REPEATS = 9

# Draws every frame, and gives the colours and the depths.
Draw = Callable[[], tuple[np.ndarray, np.ndarray]]


def link() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vertices, normals and 2,000 faces of a capsule along +z."""
    rings = 25
    around = 40
    polar, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 2)[1:-1], np.arange(around) * 2 * np.pi / around, indexing="ij"
    )
    ring_normals = np.dstack([np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)])
    normals = np.vstack([ring_normals.reshape(-1, 3), (0, 0, 1), (0, 0, -1)])
    vertices = 0.05 * normals + np.outer(normals[:, 2] > 1e-9, (0, 0, LINK_LENGTH))

    here = np.arange(rings * around).reshape(rings, around)
    beside = np.roll(here, -1, axis=1)
    top = np.full(around, here.size)
    corners = [
        (here[:-1], here[1:], beside[1:]),
        (here[:-1], beside[1:], beside[:-1]),
        (top, here[0], beside[0]),
        (top + 1, beside[-1], here[-1]),
    ]
    return vertices, normals, np.vstack([np.stack(three, axis=-1).reshape(-1, 3) for three in corners])


def poses() -> np.ndarray:
    """From each link to the world, in each frame. The joints turn about x and y by turns."""
    angles = np.random.default_rng(0).uniform(-0.7, 0.7, (FRAMES, LINKS))
    transforms = np.empty((FRAMES, LINKS, 4, 4))
    parent = np.eye(4)
    for index, angle in enumerate(angles.T):
        first, second = (1, 2) if index % 2 else (2, 0)
        joint = np.tile(np.eye(4), (FRAMES, 1, 1))
        joint[:, first, first] = joint[:, second, second] = np.cos(angle)
        joint[:, second, first] = np.sin(angle)
        joint[:, first, second] = -np.sin(angle)
        joint[:, 2, 3] = LINK_LENGTH if index else 0
        transforms[:, index] = parent = parent @ joint
    return transforms


def with_rastrum(way: str, keywords: dict[str, str]) -> Draw:
    import rastrum

    vertices, normals, faces = link()
    materials = [rastrum.Material(color, double_sided=False) for color in COLORS]
    scene = rastrum.Scene([rastrum.Mesh(vertices, faces, normals=normals, material=own) for own in materials], up="z")
    options = {"size": SIDE, "eye": EYE, "target": TARGET, "fov": FOV, "outputs": ("color", "depth"), **keywords}
    transforms = poses()
    color = np.zeros((FRAMES, SIDE, SIDE, 4), np.uint8)
    depth = np.zeros((FRAMES, SIDE, SIDE), np.float32)

    def batch() -> tuple[np.ndarray, np.ndarray]:
        rastrum.render_batch(scene, transforms=transforms, out={"color": color, "depth": depth}, **options)
        return color, depth

    def loop() -> tuple[np.ndarray, np.ndarray]:
        for index, matrices in enumerate(transforms):
            for item, matrix in zip(scene.objects, matrices, strict=True):
                item.transform = matrix
            frame = rastrum.render(scene, **options)
            color[index] = frame.color
            depth[index] = frame.depth
        return color, depth

    return batch if way == "batch" else loop


def mujoco_xml() -> str:
    """It has MuJoCo's default four samples and headlight, and no shadows."""
    vertices, normals, faces = (" ".join(map(str, array.ravel())) for array in link())
    geom = '<geom type="mesh" mesh="link" rgba="{} {} {} 1" contype="0" conaffinity="0"/>'
    bodies = "".join(f'<body mocap="true">{geom.format(*color)}</body>' for color in COLORS)
    return f"""<mujoco>
        <visual><global offwidth="{SIDE}" offheight="{SIDE}"/><quality shadowsize="0"/></visual>
        <asset><mesh name="link" vertex="{vertices}" normal="{normals}" face="{faces}"/></asset>
        <worldbody><camera pos="{" ".join(map(str, EYE))}" xyaxes="1 0 0 0 0 1" fovy="{FOV}"/>{bodies}</worldbody>
    </mujoco>"""


def with_mujoco() -> Draw:
    """One pass gives both arrays, where `mujoco.Renderer` would take one for each."""
    import mujoco
    from scipy.spatial.transform import Rotation

    model = mujoco.MjModel.from_xml_string(mujoco_xml())
    data = mujoco.MjData(model)
    gl = mujoco.GLContext(SIDE, SIDE)
    camera = mujoco.MjvCamera()
    camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
    camera.fixedcamid = 0
    scene = mujoco.MjvScene(model, LINKS)
    option = mujoco.MjvOption()
    viewport = mujoco.MjrRect(0, 0, SIDE, SIDE)
    gl.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)

    transforms = poses()
    turns = Rotation.from_matrix(transforms[..., :3, :3].reshape(-1, 3, 3))
    quaternions = turns.as_quat(scalar_first=True).reshape(FRAMES, LINKS, 4)
    near, far = np.array([model.vis.map.znear, model.vis.map.zfar]) * model.stat.extent
    color = np.zeros((FRAMES, SIDE, SIDE, 3), np.uint8)
    z = np.zeros((FRAMES, SIDE, SIDE), np.float32)

    def draw() -> tuple[np.ndarray, np.ndarray]:
        gl.make_current()
        for index in range(FRAMES):
            data.mocap_pos = transforms[index, :, :3, 3]
            data.mocap_quat = quaternions[index]
            mujoco.mj_kinematics(model, data)
            mujoco.mj_camlight(model, data)
            mujoco.mjv_updateScene(model, data, option, None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
            mujoco.mjr_render(viewport, scene, context)
            mujoco.mjr_readPixels(color[index], z[index], viewport, context)
        depth = np.where(z < 1, np.float32(near) / (1 - z * np.float32(1 - near / far)), 0)
        return color[:, ::-1], depth[:, ::-1]

    return draw


def main() -> None:
    way, depth_file, *words = sys.argv[1:]
    draw = with_mujoco() if way == "mujoco" else with_rastrum(way, dict(word.split("=", 1) for word in words))
    np.save(depth_file, draw()[1])

    def milliseconds() -> float:
        start = time.perf_counter()
        draw()
        return (time.perf_counter() - start) * 1e3

    print(json.dumps({"ms": min(milliseconds() for _ in range(REPEATS))}))


if __name__ == "__main__":
    main()
