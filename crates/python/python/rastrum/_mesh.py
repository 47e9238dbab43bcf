"""Meshes and materials from arrays."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import _arrays, _rastrum, _threads
from ._given import plain
from ._messages import quoted
from ._textures import texture_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import ArrayLike

# A number's copies on the way to a mesh, and its share of the mesh.
_BYTES_PER_VERTEX_NUMBER = 32
_BYTES_PER_INDEX = 20

_TRANSMISSION = ("transmission", "transmission_map")
_IRIDESCENCE = ("iridescence", "iridescence_map")
_DIFFUSE_TRANSMISSION = ("diffuse_transmission", "diffuse_transmission_map")
# A material's keyword, and those of which it needs one.
_COMPANIONS = (
    ("thickness", _TRANSMISSION),
    ("thickness_map", ("thickness",)),
    ("attenuation_color", ("attenuation_distance",)),
    ("attenuation_distance", ("attenuation_color",)),
    ("attenuation_distance", ("thickness",)),
    ("dispersion", ("thickness",)),
    ("anisotropy_rotation", ("anisotropy", "anisotropy_map")),
    ("iridescence_ior", _IRIDESCENCE),
    ("iridescence_thickness", _IRIDESCENCE),
    ("iridescence_thickness_map", _IRIDESCENCE),
    ("iridescence_thinnest", ("iridescence_thickness_map",)),
    ("diffuse_transmission_color", _DIFFUSE_TRANSMISSION),
    ("diffuse_transmission_color_map", _DIFFUSE_TRANSMISSION),
)


def _texture(name: str, image: ArrayLike | None, *, is_srgb: bool) -> _rastrum.Texture | None:
    return None if image is None else texture_of(name, _arrays.pixels(name, image), is_srgb=is_srgb)


class Material:
    """glTF's metallic-roughness material. Meshes that share one share its textures.

    It cannot be changed once it is made. What is left unset is as for a mesh file with no material:
    light grey, slightly glossy and double-sided. An image is a PIL image, or an array with its top row
    first and 1 to 4 channels.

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
        ior: The index of refraction, which sets how much a dielectric reflects. It is 1.5 unless given.
        transmission: The share of the diffuse light that passes through instead, as through glass.
        transmission_map: Red multiplies it.
        thickness: That of solid glass, in the mesh's units. Without one, the glass is a thin wall.
        thickness_map: Green multiplies it.
        attenuation_color: What is left of white light after `attenuation_distance` in the solid.
        attenuation_distance: In the scene's units.
        dispersion: How far the solid bends colours apart: 20 over the Abbe number.
        anisotropy: From 0 to 1. It stretches reflections along u, as on brushed metal.
        anisotropy_rotation: Turns that direction anticlockwise, in degrees.
        anisotropy_map: Red and green give the direction, as in a normal map. Blue multiplies the strength.
        iridescence: How much of the surface has a thin film, as on a soap bubble, from 0 to 1.
        iridescence_map: Red multiplies it.
        iridescence_ior: The film's index of refraction. It is 1.3 unless given.
        iridescence_thickness: In nanometres. It is 400 unless given.
        iridescence_thinnest: The thickness where the map is 0. It is 100 unless given.
        iridescence_thickness_map: Green chooses between those two.
        diffuse_transmission: The share of the diffuse light that leaves on the far side, as through a leaf.
        diffuse_transmission_map: Red multiplies it.
        diffuse_transmission_color: The colour of that light, written like `color`.
        diffuse_transmission_color_map: In sRGB. It multiplies that colour.

    Raises:
        ValueError: A keyword would have no effect without another, as `dispersion` without `thickness`.
    """

    __slots__ = ("__weakref__", "_look")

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
        ior: float | None = None,
        transmission: float | None = None,
        transmission_map: ArrayLike | None = None,
        thickness: float | None = None,
        thickness_map: ArrayLike | None = None,
        attenuation_color: ArrayLike | None = None,
        attenuation_distance: float | None = None,
        dispersion: float | None = None,
        anisotropy: float | None = None,
        anisotropy_rotation: float | None = None,
        anisotropy_map: ArrayLike | None = None,
        iridescence: float | None = None,
        iridescence_map: ArrayLike | None = None,
        iridescence_ior: float | None = None,
        iridescence_thickness: float | None = None,
        iridescence_thinnest: float | None = None,
        iridescence_thickness_map: ArrayLike | None = None,
        diffuse_transmission: float | None = None,
        diffuse_transmission_map: ArrayLike | None = None,
        diffuse_transmission_color: ArrayLike | None = None,
        diffuse_transmission_color_map: ArrayLike | None = None,
    ) -> None:
        constants = {
            "color": color,
            "opacity": opacity,
            "alpha_mode": alpha_mode,
            "alpha_cutoff": alpha_cutoff,
            "double_sided": double_sided,
            "metallic": metallic,
            "roughness": roughness,
            "emissive": emissive,
            "ior": ior,
            "transmission": transmission,
            "thickness": thickness,
            "attenuation_color": attenuation_color,
            "attenuation_distance": attenuation_distance,
            "dispersion": dispersion,
            "anisotropy": anisotropy,
            "anisotropy_rotation": anisotropy_rotation,
            "iridescence": iridescence,
            "iridescence_ior": iridescence_ior,
            "iridescence_thickness": iridescence_thickness,
            "iridescence_thinnest": iridescence_thinnest,
            "diffuse_transmission": diffuse_transmission,
            "diffuse_transmission_color": diffuse_transmission_color,
        }
        colors = {
            "texture": texture,
            "emissive_map": emissive_map,
            "diffuse_transmission_color_map": diffuse_transmission_color_map,
        }
        data = {
            "metallic_roughness_map": metallic_roughness_map,
            "normal_map": normal_map,
            "occlusion_map": occlusion_map,
            "transmission_map": transmission_map,
            "thickness_map": thickness_map,
            "anisotropy_map": anisotropy_map,
            "iridescence_map": iridescence_map,
            "iridescence_thickness_map": iridescence_thickness_map,
            "diffuse_transmission_map": diffuse_transmission_map,
        }
        _require_companions(constants | colors | data)

        self._look: dict[str, object] = {"classic": None, **_plain_values(constants)}
        for name, image in (colors | data).items():
            self._look[name] = _texture(name, image, is_srgb=name in colors)
        # The extensions are read apart, and pick their own keywords.
        self._look["extensions"] = self._look.copy()

    def _shade_classically(
        self, *, ambient: ArrayLike | None, specular: ArrayLike | None, shininess: float | None
    ) -> None:
        """Makes it Blinn-Phong, as a material in an MTL file is."""
        constants = {"ambient": ambient, "specular": specular, "shininess": shininess}
        self._look["classic"] = _plain_values(constants)


def _require_companions(keywords: Mapping[str, object]) -> None:
    given = {name for name, value in keywords.items() if value is not None}
    for name, companions in _COMPANIONS:
        if name in given and given.isdisjoint(companions):
            raise ValueError(f"{name} has no effect without {companions[0]}")


def _plain_values(constants: Mapping[str, object]) -> dict[str, object]:
    return {name: None if value is None else plain(name, value) for name, value in constants.items()}


class Mesh:
    """Triangles, lines or points. The arrays are copied, and may have any real dtype and memory order.

    A mesh is prepared once, however many objects and scenes show it. `update` moves its vertices.

    Args:
        vertices: (n, 3) positions. Doubles keep their detail however far they lie from the origin.
        faces: (m, 3) indices of triangles. Without faces or lines, the vertices are points.
        lines: (m, 2) indices of lines, in place of faces.
        radius: Draws points as discs of this radius, in the units of `vertices`. Without it they are squares
            of `point_size` pixels.
        normals: (n, 3); or "angle", "area" or "average" for smooth ones, in which each face counts by
            that measure. Without any the faces are flat, unless `render` is given `vertex_normals`.
        colors: (n, 3) or (n, 4) vertex colours. Floats run to 1, uint16 to 65535, other integers to 255.
        face_colors: The same for each face, in place of `colors`.
        color_space: That of `colors` and `face_colors`.
        uvs: (n, 2) texture coordinates. As in OBJ and trimesh, (0, 0) is the image's bottom left.
        attributes: (n, c) floats of your own, which the output "attributes" interpolates.
        texture: The base colour's image. It replaces the material's.
        material: The rest of its looks.

    Raises:
        ValueError: An array has the wrong shape, or a value makes no sense.
        IndexError: A face or a line names a vertex that does not exist.
        TypeError: An array does not hold real numbers.
        MemoryError: The mesh would not fit in memory.
    """

    __slots__ = ("__weakref__", "_corners", "_native", "_shape", "_vertex_count")

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        lines: ArrayLike | None = None,
        radius: float | None = None,
        normals: ArrayLike | Literal["angle", "area", "average"] | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        color_space: Literal["srgb", "linear"] = "srgb",
        uvs: ArrayLike | None = None,
        attributes: ArrayLike | None = None,
        texture: ArrayLike | None = None,
        material: Material | None = None,
    ) -> None:
        if faces is not None and lines is not None:
            raise ValueError("faces cannot go with lines; make a mesh of each")
        if radius is not None and (faces is not None or lines is not None):
            raise ValueError("radius is for points, and cannot go with faces or lines")
        if np.ndim(radius):  # type: ignore[arg-type]
            raise ValueError("radius must be one number, which all points of a mesh share")
        if face_colors is not None and (faces is None or colors is not None):
            raise ValueError("face_colors needs faces, and cannot go with colors")
        if color_space not in ("srgb", "linear"):
            raise ValueError(f"color_space must be 'srgb' or 'linear', not {quoted(color_space)}")
        if not isinstance(material, Material | None):
            raise TypeError(f"material must be a rastrum.Material, not {type(material).__name__}")

        smoothing = normals if isinstance(normals, str) else None
        if smoothing is not None and faces is None:
            raise ValueError(f"normals={quoted(smoothing)} needs faces")

        positions = _arrays.numbers("vertices", vertices, ("n", 3))
        count = len(positions)
        arrays = {"vertices": positions}
        for name, value, shapes in (
            ("normals", normals if smoothing is None else None, [(count, 3)]),
            ("uvs", uvs, [(count, 2)]),
            ("attributes", attributes, [(count, "c")]),
            ("colors", colors, [(count, 3), (count, 4)]),
        ):
            if value is not None:
                arrays[name] = _arrays.numbers(name, value, *shapes)
        indices = {
            name: _arrays.numbers(name, value, ("m", corners))
            for name, value, corners in (("faces", faces, 3), ("lines", lines, 2))
            if value is not None
        }
        _require_memory(arrays, indices, has_face_colors=face_colors is not None)

        for name, array in arrays.items():
            arrays[name] = _rgba(name, array) if name == "colors" else array.astype(np.float64, copy=False)
        indices = {name: _arrays.indices(name, array, count) for name, array in indices.items()}
        # Which of the given vertices each of its own is, if they differ.
        self._corners: np.ndarray | None = None
        if face_colors is not None:
            corners = indices["faces"]
            given = _arrays.numbers("face_colors", face_colors, (len(corners), 3), (len(corners), 4))
            # Faces of different colours can share no vertex.
            self._corners = corners.flatten()
            arrays = {name: array[self._corners] for name, array in arrays.items()}
            arrays["colors"] = _rgba("face_colors", given).repeat(3, axis=0)
            indices["faces"] = np.arange(corners.size, dtype=np.uint32)

        look = (material or Material())._look
        if texture is not None:
            look = look | {"texture": _texture("texture", texture, is_srgb=True)}
        own = arrays.pop("attributes", None)
        packed: dict[str, object] = dict.fromkeys(("faces", "lines", "normals", "uvs", "colors"))
        packed |= {name: array.tobytes() for name, array in (arrays | indices).items()}
        packed |= {"smoothing": smoothing, "is_srgb": color_space == "srgb"}
        packed["radius"] = None if radius is None else float(_arrays.numbers("radius", radius, ()))
        packed["attributes"] = None if own is None else (own.shape[1], own.astype(np.float32).tobytes())
        self._shape, self._native = _rastrum.mesh(packed, look, _threads.count())
        self._vertex_count = count

    def update(self, vertices: ArrayLike, *, normals: ArrayLike | None = None) -> None:
        """Moves the vertices. Every object that shows the mesh follows, in every scene.

        Args:
            vertices: (n, 3), as many as the mesh was made with.
            normals: (n, 3). Without them, triangles that were made with normals get new ones from their
                faces, lines and points keep theirs, and flat faces stay flat.
        """
        positions = self._per_vertex("vertices", vertices)
        given = None if normals is None else self._per_vertex("normals", normals)
        self._shape.update(positions, given, _threads.count())

    def _per_vertex(self, name: str, value: ArrayLike) -> bytes:
        array = _arrays.numbers(name, value, (self._vertex_count, 3)).astype(np.float64, copy=False)
        return (array if self._corners is None else array[self._corners]).tobytes()

    def __copy__(self) -> Mesh:
        """A copy that followed this mesh's updates would be no copy."""
        return copy.deepcopy(self)

    def _number_faces(self, numbers: np.ndarray, before: int) -> None:
        """Gives its faces their numbers, from 0, in a larger mesh. `before` of those come first."""
        self._native = self._native.numbered(numbers.astype(np.uint32).tobytes(), before)

    def __repr__(self) -> str:
        return f"<rastrum.Mesh of {self._vertex_count} vertices>"


def _rgba(name: str, colors: np.ndarray) -> np.ndarray:
    return _arrays.with_alpha(_arrays.shares(name, colors), 1)


def _require_memory(
    arrays: Mapping[str, np.ndarray], indices: Mapping[str, np.ndarray], *, has_face_colors: bool
) -> None:
    """An array may be far larger than its memory, as a broadcast or mapped one is."""
    corners = sum(array.size for array in indices.values())
    width = sum(array.shape[1] for array in arrays.values())
    numbers = len(arrays["vertices"]) * width
    if has_face_colors:
        numbers += corners * (width + 4)
    _rastrum.require_memory("the mesh", numbers * _BYTES_PER_VERTEX_NUMBER + corners * _BYTES_PER_INDEX)
