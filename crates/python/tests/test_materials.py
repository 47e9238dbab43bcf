"""The keywords of `Material` for glTF's extensions."""

import base64
import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rastrum
from rastrum import Material, Mesh

SQUARE = np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]], np.float32)
FACES = np.array([[0, 1, 2], [0, 2, 3]])
UVS = SQUARE[:, :2] / 2
VIEW = {"eye": (2, 1.5, 3), "target": (1, 1, 0), "size": 24, "background": "#808080"}
GLASS = {"KHR_materials_transmission": {"transmissionFactor": 0.75}}


def picture(**keywords):
    material = Material(0.5, metallic=0.5, roughness=0.25, **keywords)
    return rastrum.render(Mesh(SQUARE, FACES, uvs=UVS, material=material), **VIEW).color.astype(int)


def picture_of_gltf(extensions):
    corners = FACES.ravel()
    content = SQUARE[corners].tobytes() + np.float32((0, 1) + (1, -1) * UVS[corners]).tobytes()
    core = {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0.5, "roughnessFactor": 0.25}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 120, "uri": "data:;base64," + base64.b64encode(content).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 120}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 6, "type": "VEC2"},
        ],
        "materials": [{"pbrMetallicRoughness": core, "doubleSided": True, "extensions": extensions}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "nodes": [{"mesh": 0}],
    }
    return rastrum.render(json.dumps(document).encode(), **VIEW).color.astype(int)


@pytest.mark.parametrize(
    ("keywords", "extensions"),
    [
        ({"ior": 3}, {"KHR_materials_ior": {"ior": 3}}),
        ({"transmission": 0.75}, GLASS),
        (
            {
                "transmission": 0.75,
                "thickness": 0.5,
                "attenuation_color": (1, 0.5, 0.25),
                "attenuation_distance": 0.25,
                "dispersion": 2,
            },
            GLASS
            | {
                "KHR_materials_volume": {
                    "thicknessFactor": 0.5,
                    "attenuationColor": [1, 0.5, 0.25],
                    "attenuationDistance": 0.25,
                },
                "KHR_materials_dispersion": {"dispersion": 2},
            },
        ),
        (
            {"anisotropy": 0.8, "anisotropy_rotation": 30},
            {"KHR_materials_anisotropy": {"anisotropyStrength": 0.8, "anisotropyRotation": math.pi / 6}},
        ),
        (
            {"iridescence": 1, "iridescence_ior": 1.8, "iridescence_thickness": 250},
            {
                "KHR_materials_iridescence": {
                    "iridescenceFactor": 1,
                    "iridescenceIor": 1.8,
                    "iridescenceThicknessMaximum": 250,
                }
            },
        ),
        (
            {"diffuse_transmission": 0.75, "diffuse_transmission_color": (1, 0, 0)},
            {
                "KHR_materials_diffuse_transmission": {
                    "diffuseTransmissionFactor": 0.75,
                    "diffuseTransmissionColorFactor": [1, 0, 0],
                }
            },
        ),
    ],
)
def test_keywords_look_like_the_extension_in_a_file(keywords, extensions):
    assert_allclose(picture(**keywords), picture_of_gltf(extensions), atol=1)
    assert np.abs(picture(**keywords) - picture()).max() > 3


@pytest.mark.parametrize(
    ("mapped", "constant"),
    [
        ({"transmission_map": [[0.6]]}, {"transmission": 0.6}),
        ({"anisotropy_map": [[[0.5, 1, 0.6]]]}, {"anisotropy": 0.6, "anisotropy_rotation": 90}),
        ({"iridescence_map": [[0.6]]}, {"iridescence": 0.6}),
        (
            {"iridescence": 1, "iridescence_thinnest": 150, "iridescence_thickness_map": [[0.4]]},
            {"iridescence": 1, "iridescence_thickness": 250},
        ),
        (
            {"diffuse_transmission_map": [[0.6]], "diffuse_transmission_color_map": [[[1.0, 0, 0]]]},
            {"diffuse_transmission": 0.6, "diffuse_transmission_color": (1, 0, 0)},
        ),
    ],
)
def test_an_even_map_looks_like_its_value(mapped, constant):
    assert_allclose(picture(**mapped), picture(**constant), atol=2)


def test_what_would_have_no_effect_or_makes_no_sense_is_refused():
    with pytest.raises(ValueError, match="dispersion has no effect without thickness"):
        Material(transmission=1, dispersion=1)
    with pytest.raises(ValueError, match="anisotropy needs uvs"):
        Mesh(SQUARE, FACES, material=Material(anisotropy=0.5))
    with pytest.raises(ValueError, match="the iridescence must be finite and not negative"):
        Mesh(SQUARE, FACES, material=Material(iridescence=-1))
