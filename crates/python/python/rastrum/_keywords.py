"""The types of the keywords, for editors and type checkers.

Their meanings, defaults and limits are the command line's, and `help(rastrum.render)` lists them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from os import PathLike

    from numpy.typing import ArrayLike

    Path = str | PathLike[str]
    Light = str | tuple[str | ArrayLike, ...]
    Axis = Literal["x", "y", "z", "-x", "-y", "-z"]

Output = Literal[
    "color",
    "linear",
    "depth",
    "normals",
    "ids",
    "triangles",
    "barycentrics",
    "positions",
    "object_coordinates",
    "uvs",
    "flow",
    "attributes",
    "objects",
]


class Camera(TypedDict, total=False):
    """The keywords that place one camera, as a plain dictionary.

    Camera(eye=(0, 1, 3), target=(0, 0, 0), fov=45)
    Camera(pose=camera_to_world, axes="opencv", intrinsics=K)

    Pass one as `render(scene, **camera)`, or a list as `render_series(scene, cameras=[...])`.
    """

    eye: ArrayLike | None
    target: ArrayLike | None
    azimuth: float | None
    elevation: float | None
    camera: str | int | None
    pose: ArrayLike | None
    axes: Literal["opengl", "opencv"] | None
    fov: float | None
    orthographic: float | None
    intrinsics: ArrayLike | None
    skew: float | None
    distortion: ArrayLike | None
    fisheye: ArrayLike | None
    panorama: bool | None
    near: float | None
    far: float | None


class PoseOptions(TypedDict, total=False):
    scene: str | int | None
    variant: str | int | None
    animation: str | int | None
    time: float | None
    joints: Mapping[str, ArrayLike] | ArrayLike | None


class LoadOptions(PoseOptions, total=False):
    asset_root: Path | None
    max_memory: str | int | None


class Options(Camera, LoadOptions, total=False):
    """The keywords of `render`. Each is a flag of the command line, and None leaves it unset."""

    size: int | Sequence[int] | str | None
    up: Axis | None
    seed: int | None

    light: Light | Sequence[Light] | None
    headlight: bool | ArrayLike | None
    ambient: ArrayLike | None
    environment: Path | ArrayLike | None
    environment_layout: Literal["latlong", "sphere", "cube"] | None
    cube_face: Sequence[Path] | None
    environment_intensity: float | None
    environment_rotation: float | None
    environment_shadows: Literal["off", "fast", "fine"] | None
    shadows: bool | None
    ground_shadow: bool | None

    background: Path | ArrayLike | None
    uv_space: bool | None
    exposure: float | None
    tonemap: Literal["neutral", "aces", "none"] | None
    aa: Literal["none", "msaa4", "ssaa4", "ssaa16"] | None
    wireframe: bool | None
    wireframe_color: str | None
    line_width: float | None
    point_size: float | None

    shading: Literal["auto", "pbr", "blinn-phong", "phong", "lambert", "ambient", "unlit"] | None
    frequency: Literal["flat", "gouraud", "phong"] | None
    filter: Literal["nearest", "bilinear", "bicubic", "trilinear", "sharp", "anisotropic"] | None
    wrap: Literal["repeat", "mirror", "clamp"] | None
    visibility: Literal["zbuffer", "painter"] | None
    interpolation: Literal["perspective", "affine"] | None
    mip_levels: bool | None
    device: Literal["cpu", "gpu"] | None
    simd: Literal["best", "avx2", "baseline"] | None

    kd: ArrayLike | None
    kd_map: Path | None
    ka: ArrayLike | None
    ka_map: Path | None
    specular: ArrayLike | None
    specular_map: Path | None
    shininess: float | None
    shininess_map: Path | None
    metallic: float | None
    roughness: float | None
    normal_map: Path | None
    bump_map: Path | None
    bump_height: float | None
    occlusion_map: Path | None

    back_faces: bool | None
    lines: bool | None
    points: bool | None
    point_radius: float | None
    vertex_normals: Literal["average", "area", "angle", "none"] | None
    crease_angle: float | None
    subdivide: int | None
    displacement_map: Path | None
    displacement_height: float | None


class SeriesOptions(Options, total=False):
    turntable: int | None
    views: int | None
    elevations: ArrayLike | None
    cameras: Path | Iterable[Camera | Mapping[str, object] | ArrayLike] | None
    frames: int | None
    fps: float | None
