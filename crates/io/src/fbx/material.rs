//! Materials: FBX's own Lambert and Phong, and the physical ones that ufbx brings into one form.

use std::path::Path;

use rastrum_math::Rgb;
use rastrum_math::nalgebra::Matrix3;
use rastrum_shading::Material;
use rastrum_texture::Wrap;
use ufbx::{MaterialMap, ShaderType};

use crate::assembly::default_material;
use crate::context::Context;
use crate::paint::{Picture, Recipe, Role, bounded, phong, with_opacity};

/// The brightest that a surface may glow.
const MAX_EMISSION: f32 = 1e6;

/// A material as one mesh uses it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Use<'a> {
    material: usize,
    /// The name of the mesh's second texture coordinates, unless the first have it too.
    second_set: Option<&'a str>,
}

impl<'a> Use<'a> {
    pub fn of(material: &ufbx::Material, mesh: &'a ufbx::Mesh) -> Self {
        let second_set = match &*mesh.uv_sets {
            [first, second, ..] if *first.name != *second.name && !material.textures.is_empty() => {
                Some(&*second.name)
            }
            _ => None,
        };
        Self { material: material.element.typed_id as usize, second_set }
    }

    pub fn recipe(&self, scene: &'a ufbx::Scene, context: &Context) -> Recipe<'a> {
        let material = &scene.materials[self.material];
        let ufbx::Material { fbx, pbr, .. } = material;
        let is_physical = material.features.pbr.enabled || material.shader_type == ShaderType::BlenderPhong;
        let constants = if is_physical { physical(material) } else { classic(material) };
        let glow = scaled(&pbr.emission_color, &pbr.emission_factor, MAX_EMISSION);
        let constants =
            Material { name: material.element.name.to_string(), emissive: glow.into(), ..constants };

        let mut maps = vec![
            (Role::Color, vec![&pbr.base_color, &fbx.diffuse_color]),
            (Role::Opacity, vec![&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]),
            (Role::Relief, vec![&pbr.normal_map, &fbx.normal_map, &fbx.bump]),
        ];
        if !pbr.emission_factor.has_value || pbr.emission_factor.value_vec4.x > 0.0 {
            maps.push((Role::Emission, vec![&pbr.emission_color]));
        }
        if is_physical {
            maps.push((Role::Roughness, vec![&pbr.roughness]));
            maps.push((Role::Metalness, vec![&pbr.metalness]));
            maps.push((Role::Occlusion, vec![&pbr.ambient_occlusion]));
        } else if constants.specular.factor.peak() > 0.0 {
            maps.push((Role::Specular, vec![&fbx.specular_color, &fbx.specular_factor]));
        }

        let picture = |(role, maps): (Role, Vec<&'a MaterialMap>)| {
            Some((role, self.picture(maps.into_iter().find_map(file_texture)?, context)))
        };
        let pictures = maps.into_iter().filter(|_| context.options.textures).filter_map(picture).collect();
        Recipe { constants, pictures }
    }

    fn picture(&self, texture: &'a ufbx::Texture, context: &Context) -> Picture<'a> {
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let m = &texture.texture_to_uv;
        let is_embedded = !texture.content.is_empty();
        Picture {
            name: if is_embedded { written_name(texture).into() } else { file_name(texture, context) },
            bytes: is_embedded.then(|| texture.content[..].into()),
            from: None,
            wrap: [texture.wrap_u, texture.wrap_v].map(wrap),
            uv_set: (self.second_set == Some(&texture.uv_set)).into(),
            transform: Some(Matrix3::new(m.m00, m.m01, m.m03, m.m10, m.m11, m.m13, 0.0, 0.0, 1.0)),
        }
    }
}

/// The image of a map. Of a layered texture or a network of shaders, that is the first.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    let first = texture.file_textures.first().unwrap_or(texture);
    Some(&**first).filter(|file| !(file.content.is_empty() && written_name(file).is_empty()))
}

fn written_name(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

/// The name that leads to a texture's file. Paths are often those of the artist's machine, while the
/// images have been packed into a folder beside the model.
fn file_name(texture: &ufbx::Texture, context: &Context) -> String {
    let written = written_name(texture);
    let bare = written.rsplit(['/', '\\']).next().unwrap_or(written);
    let media = context.assets.model_name().unwrap_or(Path::new("")).with_extension("fbm");
    let candidates = [
        written.into(),
        texture.absolute_filename.to_string(),
        format!("{}/{bare}", media.display()),
        format!("textures/{bare}"),
    ];
    let is_found = |name: &String| !name.is_empty() && context.assets.find_image(name, None).is_ok();
    candidates.into_iter().find(is_found).unwrap_or_else(|| written.into())
}

fn number(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

/// A colour times its factor.
fn scaled(color: &MaterialMap, factor: &MaterialMap, most: f32) -> Rgb {
    let ufbx::Vec4 { x, y, z, .. } = color.value_vec4;
    [x, y, z].map(|value| bounded(value * number(factor).unwrap_or(1.0), most)).into()
}

fn base_color(color: &MaterialMap, factor: &MaterialMap) -> Option<Rgb> {
    color.has_value.then(|| scaled(color, factor, 1.0))
}

fn classic(material: &ufbx::Material) -> Material {
    let fbx = &material.fbx;
    let diffuse = base_color(&fbx.diffuse_color, &fbx.diffuse_factor)
        .unwrap_or(default_material(false).base_color.factor);
    let is_matt = material.shader_type == ShaderType::FbxLambert;
    let specular = if is_matt { Rgb::BLACK } else { scaled(&fbx.specular_color, &fbx.specular_factor, 1.0) };

    // Exporters disagree on the colour and the factor of transparency, but most also write the result.
    let stated = ufbx::find_prop(&material.element.props, "Opacity").map(|opacity| opacity.value_vec4.x);
    let clearness = scaled(&fbx.transparency_color, &fbx.transparency_factor, 1.0).mean();
    let opacity = stated.unwrap_or(1.0 - f64::from(clearness));
    with_opacity(phong(diffuse, specular, number(&fbx.specular_exponent).unwrap_or(0.0)), opacity)
}

fn physical(material: &ufbx::Material) -> Material {
    let ufbx::Material { fbx, pbr, .. } = material;
    let plain = default_material(false);
    let color =
        base_color(&pbr.base_color, &pbr.base_factor).or(base_color(&fbx.diffuse_color, &fbx.diffuse_factor));
    let fraction = |map| number(map).map(|value| bounded(value, 1.0));
    let physical = Material {
        base_color: color.map_or(plain.base_color.clone(), Into::into),
        roughness: fraction(&pbr.roughness).map_or(plain.roughness.clone(), Into::into),
        metallic: fraction(&pbr.metalness).unwrap_or(0.0).into(),
        transmission: fraction(&pbr.transmission_factor).unwrap_or(0.0).into(),
        ..plain
    };
    with_opacity(physical, number(&pbr.opacity).unwrap_or(1.0))
}
