"""Materials from trimesh's, as the glTF and MTL readers would make them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._mesh import Material

# What trimesh puts in the place of a colour, and of an image, that was not given.
_FILLER_COLOR = (102, 102, 102)
_FILLER_IMAGE = bytes((100, 100, 100, 255)) * 4
# An MTL material's exponent, where it states none.
_SHININESS = 32.0


def material(own: Any, *, has_uvs: bool) -> Material | None:
    """None stands for the material of a mesh that has none."""
    if own is None:
        return None
    return _pbr(own, has_uvs) if hasattr(own, "baseColorFactor") else _simple(own, has_uvs)


def _pbr(own: Any, has_uvs: bool) -> Material:
    def image(name: str) -> Any:
        return getattr(own, name) if has_uvs else None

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


def _simple(own: Any, has_uvs: bool) -> Material | None:
    """trimesh has fields for some of an MTL file's statements, and keeps the words of all in `kwargs`."""
    diffuse = _color(own, "diffuse", "kd")
    if _is_filler_image(own.image) and diffuse is None:
        return None
    texture = _without_unset_alpha(own.image) if has_uvs and own.image is not None else None
    if texture is None and diffuse is None and _is_trimeshs(own):
        diffuse = np.divide(_FILLER_COLOR, 255)
    # Maya and others write black where a map takes the colour's place.
    if texture is not None and diffuse is not None and not diffuse.any():
        diffuse = None

    opacity = _opacity(own)
    specular, shininess = _highlight(own)
    result = Material(
        diffuse,
        texture=texture,
        opacity=opacity,
        # A Beckmann distribution has alpha squared = 2 / (p + 2), and alpha is the square of the roughness.
        roughness=1 if specular is None else (2 / (shininess + 2)) ** 0.25,
        emissive=_statement(own, "ke"),
    )
    result._shade_classically(ambient=_color(own, "ambient", "ka"), specular=specular, shininess=shininess)
    return result


def _statement(own: Any, keyword: str) -> np.ndarray | None:
    """The one or three numbers of a statement in the material's file."""
    try:
        numbers = np.array(own.kwargs[keyword], float).ravel().clip(0)
    except (KeyError, TypeError, ValueError):
        return None
    return numbers[: 3 if len(numbers) >= 3 else 1] if len(numbers) and np.isfinite(numbers).all() else None


def _color(own: Any, field: str, keyword: str) -> np.ndarray | None:
    """A colour in linear light, if one was given. The file's numbers are finer than the field's bytes."""
    rgba = np.asarray(getattr(own, field))
    written = _statement(own, keyword)
    if rgba.ndim == 0 or len(rgba) < 3:
        return written
    rounded = rgba[:3] if rgba.dtype.kind == "f" else rgba[:3] / 255
    is_written = written is not None and np.allclose(written.clip(0, 1), rounded, atol=1 / 255)
    if np.array_equal(rgba[:3], _FILLER_COLOR) and (_is_trimeshs(own) or not is_written):
        return None
    return written if is_written else rounded


def _is_trimeshs(own: Any) -> bool:
    """Whether trimesh made the material, or wrote its file: it writes these statements and no more."""
    return not own.kwargs or own.kwargs.keys() == {"ka", "kd", "ks", "ns"}


def _is_filler_image(image: Any) -> bool:
    return getattr(image, "size", None) == (2, 2) and image.tobytes() == _FILLER_IMAGE


def _without_unset_alpha(image: Any) -> Any:
    """Many writers of TGA and BMP only pad their pixels with an alpha of zero."""
    is_unset = getattr(image, "mode", None) == "RGBA" and image.getchannel("A").getbbox() is None
    return image.convert("RGB") if is_unset else image


def _opacity(own: Any) -> float:
    rgba = np.ravel(own.diffuse)
    alpha = 1 if len(rgba) < 4 else rgba[3] if rgba.dtype.kind == "f" else rgba[3] / 255
    if (dissolve := _statement(own, "d")) is not None:
        return float(alpha * min(dissolve[0], 1))
    # MeshLab writes "Tr 1" for an opaque surface.
    if (transparency := _statement(own, "tr")) is not None and transparency[0] < 1:
        return float(alpha * (1 - transparency[0]))
    return float(alpha)


def _highlight(own: Any) -> tuple[np.ndarray | None, float]:
    """ks, unless the material is matt, and the exponent."""
    has_exponent = _is_trimeshs(own) or "ns" in own.kwargs or own.glossiness != 1
    shininess = max(own.glossiness, 0) if has_exponent else _SHININESS
    specular = _color(own, "specular", "ks")
    model = _statement(own, "illum")
    is_matt = specular is None or not specular.any() or shininess == 0 or (model is not None and model[0] < 2)
    return None if is_matt else specular, shininess
