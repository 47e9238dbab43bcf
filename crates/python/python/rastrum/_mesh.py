"""Meshes and materials from arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from . import _arrays, _rastrum, _threads
from ._words import text

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _texture(name: str, image: ArrayLike | None, *, is_srgb: bool) -> _rastrum.Texture | None:
    if image is None:
        return None
    rgba = _arrays.pixels(name, image)
    try:
        return _rastrum.Texture(rgba.tobytes(), (rgba.shape[1], rgba.shape[0]), is_srgb, _threads.count())
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


class Material:
    """glTF's metallic-roughness material. Meshes that share one share its textures.

    What is left unset is as for a mesh file with no material: light grey, slightly glossy and
    double-sided. An image is a PIL image, or an array with its top row first and 1 to 4 channels.

    Args:
        color: One number or (r, g, b) in linear light, or "#rrggbb". It multiplies the texture
            and the vertex colours.
        texture: The base colour, in sRGB.
        opacity: From 0 to 1. It multiplies the alpha of the texture and of the vertex colours.
        alpha_mode: Unless it is given, a mesh is blended if its alpha is below 1 anywhere.
        alpha_cutoff: The alpha below which "mask" cuts holes. Alone, it implies that mode.
        double_sided: Whether faces that wind clockwise in the picture are drawn.
        metallic: From 0 for a dielectric to 1 for a metal.
        roughness: From 0 for a mirror to 1.
        metallic_roughness_map: Green multiplies the roughness, and blue multiplies `metallic`.
        normal_map: In tangent space, with green up.
        occlusion_map: Red says how much ambient and environment light arrives.
        emissive: The light that it gives off, written like `color`.
        emissive_map: In sRGB. It multiplies that light.
    """

    def __init__(
        self,
        color: ArrayLike | None = None,
        *,
        texture: ArrayLike | None = None,
        opacity: float | None = None,
        alpha_mode: Literal["opaque", "mask", "blend"] | None = None,
        alpha_cutoff: float | None = None,
        double_sided: bool | None = None,
        metallic: float | None = None,
        roughness: float | None = None,
        metallic_roughness_map: ArrayLike | None = None,
        normal_map: ArrayLike | None = None,
        occlusion_map: ArrayLike | None = None,
        emissive: ArrayLike | None = None,
        emissive_map: ArrayLike | None = None,
    ) -> None:
        written = {
            "color": color,
            "opacity": opacity,
            "alpha_mode": alpha_mode,
            "alpha_cutoff": alpha_cutoff,
            "double_sided": double_sided,
            "metallic": metallic,
            "roughness": roughness,
            "emissive": emissive,
        }
        colors = {"texture": texture, "emissive_map": emissive_map}
        data = {
            "metallic_roughness_map": metallic_roughness_map,
            "normal_map": normal_map,
            "occlusion_map": occlusion_map,
        }
        self._look: dict[str, object] = {
            **{name: None if value is None else text(name, value) for name, value in written.items()},
            **{
                name: _texture(name, image, is_srgb=name in colors) for name, image in (colors | data).items()
            },
        }


class Mesh:
    """Triangles, lines or points. The arrays are copied, and may have any real dtype and memory order.

    A mesh is prepared once, however many objects and scenes show it.

    Args:
        vertices: (n, 3) positions. Doubles keep their detail however far they lie from the origin.
        faces: (m, 3) indices of triangles. Without faces or lines, the vertices are points.
        lines: (m, 2) indices of lines, in place of faces.
        normals: (n, 3). Without them the faces are flat, unless `render` is given `vertex_normals`.
        colors: (n, 3) or (n, 4) vertex colours. Floats run to 1, uint16 to 65535, other integers to 255.
        face_colors: The same for each face, in place of `colors`.
        color_space: That of `colors` and `face_colors`.
        uvs: (n, 2) texture coordinates. As in OBJ and trimesh, (0, 0) is the image's bottom left.
        texture: The base colour's image. It replaces the material's.
        material: The rest of its looks.

    Raises:
        ValueError: An array has the wrong shape, or a value makes no sense.
        IndexError: A face or a line names a vertex that does not exist.
        TypeError: An array does not hold real numbers.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        lines: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        color_space: Literal["srgb", "linear"] = "srgb",
        uvs: ArrayLike | None = None,
        texture: ArrayLike | None = None,
        material: Material | None = None,
    ) -> None:
        if faces is not None and lines is not None:
            raise ValueError("faces cannot go with lines; make a mesh of each")
        if face_colors is not None and (faces is None or colors is not None):
            raise ValueError("face_colors needs faces, and cannot go with colors")
        if color_space not in ("srgb", "linear"):
            raise ValueError(f"color_space must be 'srgb' or 'linear', not {color_space!r}")
        if not isinstance(material, Material | None):
            raise TypeError(f"material must be a rastrum.Material, not {type(material).__name__}")

        def rgba(name: str, value: ArrayLike, count: int) -> np.ndarray:
            given = _arrays.numbers(name, value, (count, 3), (count, 4))
            return _arrays.with_alpha(_arrays.shares(name, given), 1)

        arrays = {"vertices": _arrays.numbers("vertices", vertices, ("n", 3))}
        count = len(arrays["vertices"])
        for name, value, width in (("normals", normals, 3), ("uvs", uvs, 2)):
            if value is not None:
                arrays[name] = _arrays.numbers(name, value, (count, width))
        arrays = {name: array.astype(np.float64, copy=False) for name, array in arrays.items()}
        if colors is not None:
            arrays["colors"] = rgba("colors", colors, count)
        if lines is not None:
            arrays["lines"] = _arrays.indices("lines", lines, 2, count)
        if faces is not None:
            corners = _arrays.indices("faces", faces, 3, count)
            if face_colors is not None:
                # Faces of different colours can share no vertex.
                arrays = {name: array[corners.ravel()] for name, array in arrays.items()}
                arrays["colors"] = rgba("face_colors", face_colors, len(corners)).repeat(3, axis=0)
                corners = np.arange(corners.size, dtype=np.uint32)
            arrays["faces"] = corners

        look = (material or Material())._look
        if texture is not None:
            look = look | {"texture": _texture("texture", texture, is_srgb=True)}
        packed: dict[str, object] = dict.fromkeys(("faces", "lines", "normals", "uvs", "colors"))
        packed |= {name: array.tobytes() for name, array in arrays.items()}
        self._native = _rastrum.mesh(packed | {"is_srgb": color_space == "srgb"}, look, _threads.count())
        self._vertex_count = count

    def __repr__(self) -> str:
        return f"<rastrum.Mesh of {self._vertex_count} vertices>"
