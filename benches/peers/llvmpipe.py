"""Draws a benchmark case with Mesa llvmpipe, as a well-written OpenGL program would.

Buffers, textures and shaders are prepared before the clock starts, and so are each frame's frustum
culling and front-to-back sort. A frame is: clear, draw, resolve, glFinish. Nothing is read back.

usage: llvmpipe.py CASE_JSON FIRST_FRAME.png   (prints one JSON object)
"""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
import trimesh
from PIL import Image

from case import Case

GL_FRAMEBUFFER_SRGB, GL_SRGB8_ALPHA8 = 0x8DB9, 0x8C43
SHADER = (Path(__file__).parent / "scene.glsl").read_text()
MAPS = {  # shader name: (glTF name, stored as sRGB)
    "base": ("baseColorTexture", True),
    "rough": ("metallicRoughnessTexture", False),
    "normal": ("normalTexture", False),
    "occlusion": ("occlusionTexture", False),
    "emissive": ("emissiveTexture", True),
}


def tangents(mesh: trimesh.Trimesh, uv: np.ndarray) -> np.ndarray:
    faces, normals = mesh.faces, mesh.vertex_normals
    e1, e2 = (mesh.vertices[faces[:, i]] - mesh.vertices[faces[:, 0]] for i in (1, 2))
    d1, d2 = (uv[faces[:, i]] - uv[faces[:, 0]] for i in (1, 2))
    sign = np.sign(d1[:, 0] * d2[:, 1] - d2[:, 0] * d1[:, 1])[:, None]
    t, b = np.zeros_like(normals), np.zeros_like(normals)
    for corner in range(3):
        np.add.at(t, faces[:, corner], trimesh.unitize((e1 * d2[:, 1:] - e2 * d1[:, 1:]) * sign))
        np.add.at(b, faces[:, corner], trimesh.unitize((e2 * d1[:, :1] - e1 * d2[:, :1]) * sign))
    t = trimesh.unitize(t - normals * (normals * t).sum(1, keepdims=True) + 1e-9)
    return np.column_stack([t, np.where((np.cross(normals, t) * b).sum(1) < 0, -1, 1)])


@dataclass
class Draw:
    """One mesh with its material, and the places where the scene puts it."""

    color: moderngl.VertexArray
    depth: moderngl.VertexArray
    instances: moderngl.Buffer
    transforms: np.ndarray
    corners: np.ndarray  # of each instance's bounding box, in world space
    textures: list[moderngl.Texture]
    uniforms: dict
    alpha_mode: str
    double_sided: bool


class Renderer:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.gl = moderngl.create_context(standalone=True, backend="egl", require=330)
        self.gl.enable_direct(GL_FRAMEBUFFER_SRGB)
        self.programs: dict[tuple[str, ...], moderngl.Program] = {}
        self.textures: dict[tuple[int, bool], moderngl.Texture] = {}
        self.resolved = self.framebuffer(0)
        self.target = self.framebuffer(case.samples) if case.samples > 1 else self.resolved

        scene = trimesh.load_scene(case.path, process=False)
        placements: dict[str, list[np.ndarray]] = {}
        for node in scene.graph.nodes_geometry:
            transform, name = scene.graph[node]
            placements.setdefault(name, []).append(transform)
        self.draws = [self.upload(scene.geometry[name], np.array(t)) for name, t in placements.items()]
        self.triangles = sum(len(scene.geometry[name].faces) * len(t) for name, t in placements.items())

    def framebuffer(self, samples: int) -> moderngl.Framebuffer:
        size = self.case.size
        depth = self.gl.depth_renderbuffer(size, samples=samples)
        if self.case.shading == "depth":
            return self.gl.framebuffer([], depth)
        return self.gl.framebuffer([self.gl.texture(size, 4, samples=samples, internal_format=GL_SRGB8_ALPHA8)], depth)

    def program(self, *defines: str) -> moderngl.Program:
        if defines not in self.programs:
            head = "#version 330\n" + "".join(f"#define {name}\n" for name in defines)
            self.programs[defines] = self.gl.program(
                vertex_shader=f"{head}#define VERTEX\n{SHADER}", fragment_shader=head + SHADER
            )
        return self.programs[defines]

    def texture(self, image: Image.Image, srgb: bool) -> moderngl.Texture:
        if (id(image), srgb) not in self.textures:
            pixels = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
            texture = self.gl.texture(image.size, 4, pixels, internal_format=GL_SRGB8_ALPHA8 if srgb else None)
            texture.build_mipmaps()
            texture.anisotropy = 16 if self.case.filter == "anisotropic" else 1
            self.textures[id(image), srgb] = texture
        return self.textures[id(image), srgb]

    def upload(self, mesh: trimesh.Trimesh, transforms: np.ndarray) -> Draw:
        material = getattr(mesh.visual, "material", None)
        uv = getattr(mesh.visual, "uv", None)

        def value(name: str, default: Any) -> Any:
            found = getattr(material, name, None)
            return default if found is None else found

        alpha_mode = value("alphaMode", "OPAQUE")
        wanted = [name for name in MAPS if name != "rough" or self.case.shading == "pbr"]
        maps = [name for name in wanted if uv is not None and value(MAPS[name][0], None) is not None]
        color = np.array(value("baseColorFactor", [255] * 4)) / 255

        attributes = {"position": mesh.vertices, "normal": mesh.vertex_normals}
        if maps:
            attributes["uv"] = uv
        if "normal" in maps:
            attributes["tangent"] = tangents(mesh, uv)
        buffers = {
            name: (self.gl.buffer(np.asarray(a, "f4").tobytes()), f"{a.shape[1]}f") for name, a in attributes.items()
        }
        indices = self.gl.buffer(np.asarray(mesh.faces, "u4").tobytes())
        instances = self.gl.buffer(reserve=64 * len(transforms))
        buffers["model"] = (instances, "16f/i")

        def array(*defines: str) -> moderngl.VertexArray:
            program = self.program(*defines)
            used = [(*layout, name) for name, layout in buffers.items() if program.get(name, None)]
            return self.gl.vertex_array(program, used, indices)

        common = [alpha_mode, *(["TWO_SIDED"] if value("doubleSided", False) else [])]
        box = np.column_stack([trimesh.bounds.corners(mesh.bounds), np.ones(8)])
        depth = array("DEPTH", *common, *(["BASE_MAP"] if alpha_mode == "MASK" and "base" in maps else []))
        shading = self.case.shading.upper().replace("-", "_")
        return Draw(
            color=depth if shading == "DEPTH" else array(shading, *common, *(f"{m.upper()}_MAP" for m in maps)),
            depth=depth,
            instances=instances,
            transforms=transforms,
            corners=box @ transforms.transpose(0, 2, 1),
            textures=[self.texture(value(MAPS[m][0], None), MAPS[m][1]) for m in maps],
            uniforms={
                "base_color": tuple(color),
                "metallic": value("metallicFactor", 1.0),
                "roughness": value("roughnessFactor", 1.0),
                "emissive": tuple(value("emissiveFactor", [0, 0, 0])),
                "cutoff": value("alphaCutoff", 0.5),
                **{f"{name}_map": unit for unit, name in enumerate(maps)},
            },
            alpha_mode=alpha_mode,
            double_sided=value("doubleSided", False),
        )

    def plan(self, frame: int) -> list[tuple[Draw, int]]:
        """Sets the camera, culls, and sorts: opaque meshes near to far, then blended ones far to near."""
        eye, view_projection = self.case.camera(frame)
        for program in self.programs.values():
            set_uniforms(
                program,
                {
                    "view_projection": tuple(view_projection.T.flat),
                    "eye": tuple(eye),
                    "to_light": tuple(trimesh.unitize(np.array(self.case.light, float))),
                    "intensity": self.case.intensity,
                    "ambient": self.case.ambient,
                    "specular": self.case.specular,
                    "shininess": self.case.shininess,
                },
            )
        ordered = []
        for draw in self.draws:
            clip = draw.corners @ view_projection.T
            xyz, w = clip[..., :3], clip[..., 3:]
            inside = np.flatnonzero(~((xyz > w).all(1).any(1) | (xyz < -w).all(1).any(1)))
            if len(inside):
                blended = draw.alpha_mode == "BLEND"
                distance = w[inside].mean((1, 2)) * (-1 if blended else 1)
                draw.instances.write(
                    draw.transforms[inside[distance.argsort()]].transpose(0, 2, 1).astype("f4").tobytes()
                )
                ordered.append(((blended, distance.min()), draw, len(inside)))
        return [(draw, count) for _, draw, count in sorted(ordered, key=lambda item: item[0])]

    def submit(self, draw: Draw, array: moderngl.VertexArray, count: int) -> None:
        blend = moderngl.BLEND if draw.alpha_mode == "BLEND" else 0
        self.gl.enable_only(moderngl.DEPTH_TEST | blend | (0 if draw.double_sided else moderngl.CULL_FACE))
        for unit, texture in enumerate(draw.textures):
            texture.use(unit)
        set_uniforms(array.program, draw.uniforms)
        array.render(instances=count)

    def draw(self, plan: list[tuple[Draw, int]], prepass: bool) -> None:
        target = self.target
        target.use()
        target.depth_mask = True
        target.clear(0, 0, 0, 1)
        self.gl.depth_func = "<="
        if prepass:
            target.color_mask = (False,) * 4
            for draw, count in plan:
                if draw.alpha_mode != "BLEND":
                    self.submit(draw, draw.depth, count)
            target.color_mask = (True,) * 4
        for draw, count in plan:
            target.depth_mask = not prepass and draw.alpha_mode != "BLEND"
            self.submit(draw, draw.color, count)
        if target is not self.resolved:
            self.gl.copy_framebuffer(self.resolved, target)

    def frame_ms(self, frame: int, prepass: bool) -> float:
        plan = self.plan(frame)
        start = time.perf_counter()
        self.draw(plan, prepass)
        self.gl.finish()
        return (time.perf_counter() - start) * 1e3

    def picture(self) -> Image.Image:
        if self.case.shading == "depth":
            window = np.frombuffer(self.resolved.read(components=1, attachment=-1, dtype="f4"), "f4").astype(float)
            near, far = self.case.near, self.case.far
            depth = np.where(window < 1, far * near / (far - window * (far - near)), 0)
            image = self.case.depth_picture(depth.reshape(self.case.size[::-1]))
        else:
            image = Image.frombytes("RGB", self.case.size, self.resolved.read())
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def set_uniforms(program: moderngl.Program, values: dict) -> None:
    for name, value in values.items():
        if program.get(name, None):
            program[name].value = value


def main() -> None:
    case = Case(**json.loads(sys.argv[1]))
    renderer = Renderer(case)
    laps = {}
    for prepass in [False] if case.shading == "depth" else [True, False]:
        lap = [renderer.frame_ms(frame, prepass) for frame in range(case.frames)]  # compiles the shaders
        laps[prepass] = [min(ms, renderer.frame_ms(frame, prepass)) for frame, ms in enumerate(lap)]
    prepass = min(laps, key=lambda key: sum(laps[key]))
    renderer.frame_ms(0, False)
    renderer.picture().save(sys.argv[2])
    print(
        json.dumps(
            {
                "frame_ms": laps[prepass],
                "prepass": prepass,
                "triangles": renderer.triangles,
                "driver": f"{renderer.gl.info['GL_RENDERER']}, {renderer.gl.info['GL_VERSION']}",
            }
        )
    )


if __name__ == "__main__":
    main()
