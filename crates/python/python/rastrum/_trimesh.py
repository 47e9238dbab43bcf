"""Meshes from trimesh's objects. Whoever has such an object has imported trimesh already."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._mesh import Material, Mesh


def is_trimesh(source: object) -> bool:
    trimesh = sys.modules.get("trimesh")
    return trimesh is not None and isinstance(source, trimesh.parent.Geometry)


def placed_meshes(source: Any) -> Iterator[tuple[str, Mesh, np.ndarray | None]]:
    """The name, mesh and transform of each node. Nodes that share a geometry share a mesh."""
    materials: dict[int, Material] = {}
    if not isinstance(source, sys.modules["trimesh"].Scene):
        yield "", _mesh(source, materials), None
        return
    meshes = {}
    for node in source.graph.nodes_geometry:
        transform, name = source.graph[node]
        if name not in meshes:
            meshes[name] = _mesh(source.geometry[name], materials)
        yield str(node), meshes[name], transform


def _mesh(geometry: Any, materials: dict[int, Material]) -> Mesh:
    trimesh = sys.modules["trimesh"]
    if isinstance(geometry, trimesh.PointCloud):
        has_colors = geometry.colors is not None and len(geometry.colors) > 0
        return Mesh(geometry.vertices, colors=geometry.colors if has_colors else None)
    if isinstance(geometry, trimesh.path.Path3D):
        return _path(geometry)
    if not isinstance(geometry, trimesh.Trimesh):
        raise TypeError(f"trimesh's {type(geometry).__name__} cannot be drawn; convert it to a Trimesh")

    visual, extras = geometry.visual, {}
    # Reading the property would smooth every edge. trimesh's own exporters make the same choice.
    if "vertex_normals" in geometry._cache:
        extras["normals"] = geometry.vertex_normals
    if visual.kind == "vertex":
        extras["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        extras["face_colors"] = visual.face_colors
    elif visual.kind == "texture":
        has_uvs = visual.uv is not None and len(visual.uv) == len(geometry.vertices)
        if has_uvs:
            extras["uvs"] = visual.uv[:, :2]
        # Beside a material, trimesh keeps glTF's vertex colours as the file has them.
        if "color" in visual.vertex_attributes:
            extras |= {"colors": visual.vertex_attributes["color"], "color_space": "linear"}
        if not has_uvs:
            extras["material"] = _material(visual.material, has_uvs=False)
        elif id(visual.material) in materials:
            extras["material"] = materials[id(visual.material)]
        else:
            extras["material"] = materials[id(visual.material)] = _material(visual.material, has_uvs=True)
    return Mesh(geometry.vertices.reshape(-1, 3), geometry.faces.reshape(-1, 3), **extras)


def _path(path: Any) -> Mesh:
    curves = [entity.discrete(path.vertices) for entity in path.entities]
    ends = np.cumsum([len(curve) for curve in curves], dtype=np.int64)
    vertices = np.concatenate([np.empty((0, 3)), *curves])
    starts = np.setdiff1d(np.arange(len(vertices)), ends - 1)
    colors = None if path.colors is None else np.repeat(path.colors, np.diff(ends, prepend=0), axis=0)
    return Mesh(vertices, lines=np.stack([starts, starts + 1], axis=1), colors=colors)


def _material(own: Any, *, has_uvs: bool) -> Material:
    def image(name: str) -> Any:
        return getattr(own, name, None) if has_uvs else None

    if not hasattr(own, "baseColorFactor"):
        # trimesh fills in a dark grey where none was given, and that must not darken an image.
        if image("image") is not None:
            return Material(texture=own.image)
        *color, opacity = own.main_color / 255
        return Material(color, opacity=opacity)

    # Where trimesh has None, glTF's default holds.
    *color, opacity = np.ones(4) if own.baseColorFactor is None else own.baseColorFactor / 255
    return Material(
        color,
        texture=image("baseColorTexture"),
        opacity=opacity,
        alpha_mode=(own.alphaMode or "opaque").lower(),  # type: ignore[arg-type]
        alpha_cutoff=own.alphaCutoff,
        double_sided=bool(own.doubleSided),
        metallic=1 if own.metallicFactor is None else own.metallicFactor,
        roughness=1 if own.roughnessFactor is None else own.roughnessFactor,
        metallic_roughness_map=image("metallicRoughnessTexture"),
        normal_map=image("normalTexture"),
        occlusion_map=image("occlusionTexture"),
        emissive=0 if own.emissiveFactor is None else own.emissiveFactor,
        emissive_map=image("emissiveTexture"),
    )
