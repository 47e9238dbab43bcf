"""Telling a trimesh mesh's own normals from those that trimesh has merely computed.

trimesh keeps both in one cache, which reading `vertex_normals` fills, as showing or exporting a mesh may.
"""

from __future__ import annotations

from typing import Any

import numpy as np

# Far above the rounding of doubles, and below that of the floats and decimals in files.
_SAME = 1e-11
# A normal that is further than this from a face's makes that face look curved.
_BENT = 1e-6


def own_normals(mesh: Any) -> np.ndarray | None:
    """The normals that the mesh was given, by its file or by a program, unless they add nothing."""
    if "vertex_normals" not in mesh._cache:
        return None
    normals = np.asarray(mesh.vertex_normals)
    faces = np.asarray(mesh.faces)

    # Where a vertex's faces lie in one plane, everybody's normals agree. Only the other vertices tell.
    is_bent = np.abs(normals[faces] - mesh.face_normals[:, None]).max(axis=2) > _BENT
    telling = np.unique(faces[is_bent])
    if len(telling) == 0:
        return None

    # The median overlooks the few vertices whose faces are too thin to have exact angles.
    differences = np.abs(normals - _angle_weighted(mesh))[telling].max(axis=1)
    return None if np.median(differences) < _SAME else normals


def _angle_weighted(mesh: Any) -> np.ndarray:
    """The normals that trimesh computes. Without scipy, its own way takes quadratic time."""
    corners = np.ravel(mesh.faces)
    shares = (mesh.face_angles[..., None] * mesh.face_normals[:, None]).reshape(-1, 3)
    sums = np.stack([np.bincount(corners, share, len(mesh.vertices)) for share in shares.T], axis=1)
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return np.asarray(sums / np.where(lengths > 0, lengths, 1))
