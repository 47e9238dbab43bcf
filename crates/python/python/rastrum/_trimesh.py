"""Meshes from trimesh's objects. Whoever has such an object has imported trimesh already."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _arrays
from ._mesh import Material, Mesh
from ._trimesh_materials import material
from ._trimesh_normals import own_normals

# By the identity of trimesh's material, and whether its mesh has texture coordinates.
Materials = dict[tuple[int, bool], Material | None]


def is_trimesh(source: object) -> bool:
    trimesh = sys.modules.get("trimesh")
    return trimesh is not None and isinstance(source, trimesh.parent.Geometry)


def placed_meshes(source: Any) -> Iterator[tuple[str, list[Mesh], np.ndarray | None]]:
    """The name, meshes and transform of each node. Nodes that share a geometry share its meshes."""
    materials: Materials = {}
    if not isinstance(source, sys.modules["trimesh"].Scene):
        yield "", _meshes(source, materials), None
        return
    meshes = {}
    for node in source.graph.nodes_geometry:
        transform, name = source.graph[node]
        if name not in meshes:
            meshes[name] = _meshes(source.geometry[name], materials)
        yield str(node), meshes[name], transform


def _meshes(geometry: Any, materials: Materials) -> list[Mesh]:
    """One mesh for each of the geometry's materials."""
    trimesh = sys.modules["trimesh"]
    if isinstance(geometry, trimesh.PointCloud):
        has_colors = geometry.colors is not None and len(geometry.colors) > 0
        return [Mesh(geometry.vertices, colors=geometry.colors if has_colors else None)]
    if isinstance(geometry, trimesh.path.Path3D):
        return [_path(geometry)]
    if not isinstance(geometry, trimesh.Trimesh):
        raise TypeError(f"trimesh's {type(geometry).__name__} cannot be drawn; convert it to a Trimesh")

    vertices = geometry.vertices.reshape(-1, 3)
    faces = geometry.faces.reshape(-1, 3)
    visual = geometry.visual
    if visual.kind == "texture":
        return list(_with_materials(geometry, vertices, faces, materials))
    colors = visual.vertex_colors if visual.kind == "vertex" else None
    face_colors = visual.face_colors if visual.kind == "face" else None
    return [Mesh(vertices, faces, normals=own_normals(geometry), colors=colors, face_colors=face_colors)]


def _with_materials(geometry: Any, vertices: Any, faces: Any, materials: Materials) -> Iterator[Mesh]:
    visual = geometry.visual
    has_uvs = visual.uv is not None and len(visual.uv) == len(vertices)
    per_vertex: dict[str, Any] = {
        "vertices": vertices,
        "normals": own_normals(geometry),
        "uvs": visual.uv[:, :2] if has_uvs else None,
        # Beside a material, trimesh keeps glTF's vertex colours as the file has them.
        "colors": visual.vertex_attributes.get("color"),
    }

    before = 0
    for own, numbers in _faces_by_material(visual, len(faces)):
        key = id(own), has_uvs
        if key not in materials:
            materials[key] = material(own, has_uvs=has_uvs)
        if numbers is None:
            yield Mesh(faces=faces, material=materials[key], color_space="linear", **per_vertex)
            continue
        used, corners = np.unique(
            _arrays.indices("faces", faces[numbers], len(vertices)), return_inverse=True
        )
        subset = {name: array[used] for name, array in per_vertex.items() if array is not None}
        part = Mesh(faces=corners.reshape(-1, 3), material=materials[key], color_space="linear", **subset)
        part._number_faces(numbers, before)
        before += len(numbers)
        yield part


def _faces_by_material(visual: Any, face_count: int) -> Iterator[tuple[Any, np.ndarray | None]]:
    """Each material with the numbers of its faces, where None stands for all."""
    several = getattr(visual.material, "materials", None)
    if several is None:
        yield visual.material, None
    elif visual.face_materials is None or len(several) <= 1:
        yield next(iter(several), None), None
    else:
        choices = _arrays.numbers("face_materials", visual.face_materials, (face_count,))
        if not np.isin(choices, np.arange(len(several))).all():
            raise IndexError(f"face_materials must be whole numbers from 0 to {len(several) - 1}")
        order = np.argsort(choices, kind="stable")
        used, starts = np.unique(choices[order], return_index=True)
        for choice, numbers in zip(used, np.split(order, starts[1:]), strict=False):
            yield several[int(choice)], numbers


def _path(path: Any) -> Mesh:
    curves = [entity.discrete(path.vertices) for entity in path.entities]
    ends = np.cumsum([len(curve) for curve in curves], dtype=np.int64)
    vertices = np.concatenate([np.empty((0, 3)), *curves])
    starts = np.setdiff1d(np.arange(len(vertices)), ends - 1)
    colors = None if path.colors is None else np.repeat(path.colors, np.diff(ends, prepend=0), axis=0)
    return Mesh(vertices, lines=np.stack([starts, starts + 1], axis=1), colors=colors)
