//! The materials of Collada, FBX and URDF, which name an image for each of a few roles.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use rastrum_geometry::Mesh;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Matrix2x3, Matrix3};
use rastrum_scene::Part;
use rastrum_shading::{AlphaMode, Channel, ColorInput, ImageMap, Material, ScalarInput, ScaledMap};
use rastrum_texture::{ColorSpace, Sampler, Texture, Wrap};

use crate::Cause;
use crate::assembly::default_material;
use crate::context::Context;
use crate::cutout::{cut_out_mode, without_unset_alpha};
use crate::images::ImageSource;

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
pub(crate) fn roughness_of(exponent: f32) -> f32 {
    // A Beckmann distribution has α² = 2 / (p + 2), and α is the square of the roughness.
    (2.0 / (exponent + 2.0)).sqrt().sqrt()
}

/// Normal maps are blue, where heights are grey.
pub(crate) fn is_normal_map(texture: &Texture) -> bool {
    let [r, g, b, _] = texture.level(usize::MAX)[(0, 0)].0;
    b > r.max(g) + 0.1
}

/// A number from a file, brought within 0 and `most`. NaN is 0.
pub(crate) fn bounded(value: f64, most: f32) -> f32 {
    if value > 0.0 { (value as f32).min(most) } else { 0.0 }
}

/// A Blinn-Phong material.
pub(crate) fn phong(diffuse: Rgb, specular: Rgb, exponent: f64) -> Material {
    let exponent = bounded(exponent, 10_000.0);
    // So wide a highlight would wash out the colour. Its writer had some other scale in mind.
    let specular = if exponent > 2.0 { specular } else { Rgb::BLACK };
    let roughness = if specular.peak() > 0.0 { roughness_of(exponent) } else { 1.0 };
    Material {
        roughness: roughness.into(),
        double_sided: true,
        ..Material::blinn_phong(diffuse, specular, exponent.max(1.0))
    }
}

/// The material with an opacity. Nobody means a surface to be wholly clear: exporters that write 0 count
/// the other way, or have no value.
pub(crate) fn with_opacity(material: Material, opacity: f64) -> Material {
    if opacity > 0.001 && opacity < 0.999 {
        Material { opacity: (opacity as f32).into(), alpha_mode: AlphaMode::Blend, ..material }
    } else {
        material
    }
}

/// What an image does to a material.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "fbx"), expect(dead_code))]
pub(crate) enum Role {
    Color,
    Opacity,
    Emission,
    Specular,
    /// It counts only if it holds normals. Heights come without a unit.
    Relief,
    Roughness,
    Metalness,
    Occlusion,
}

/// An image, and how it lies on a mesh.
#[derive(Default)]
pub(crate) struct Picture<'a> {
    pub name: String,
    /// The image itself, if the model holds it.
    pub bytes: Option<Cow<'a, [u8]>>,
    /// The folder in which the name is tried first.
    pub from: Option<&'a Path>,
    pub wrap: [Wrap; 2],
    pub uv_set: usize,
    /// Of coordinates whose v runs up the image.
    pub transform: Option<Matrix3<f64>>,
}

impl Picture<'_> {
    fn source(&self) -> ImageSource<'_> {
        match &self.bytes {
            Some(bytes) => ImageSource::Embedded { name: &self.name, bytes },
            None => ImageSource::File { name: &self.name, from: self.from },
        }
    }

    fn map(&self, texture: Texture) -> ImageMap {
        let flip = Matrix3::new(1.0, 0.0, 0.0, 0.0, -1.0, 1.0, 0.0, 0.0, 1.0);
        let is_usable =
            |matrix: &Matrix3<f64>| *matrix != Matrix3::identity() && matrix.determinant().is_normal();
        let flipped = |matrix: Matrix3<f64>| Matrix2x3::from((flip * matrix * flip).fixed_rows::<2>(0));
        ImageMap {
            texture,
            sampler: Sampler { wrap: self.wrap, ..Sampler::default() },
            uv_set: self.uv_set,
            transform: self.transform.filter(is_usable).map(flipped),
        }
    }
}

/// A material whose images are not read yet.
pub(crate) struct Recipe<'a> {
    pub constants: Material,
    pub pictures: Vec<(Role, Picture<'a>)>,
}

impl Recipe<'_> {
    fn picture(&self, wanted: Role) -> Option<&Picture<'_>> {
        self.pictures.iter().find(|(role, _)| *role == wanted).map(|(_, picture)| picture)
    }

    /// Each image takes the place of its constant. One that is missing leaves it.
    fn with_textures(&self, textures: impl Iterator<Item = Option<Texture>>) -> Material {
        let mut material = self.constants.clone();
        for ((role, picture), texture) in self.pictures.iter().zip(textures) {
            let Some(map) = texture.map(|texture| picture.map(texture)) else { continue };
            match role {
                Role::Color => {
                    if material.alpha_mode == AlphaMode::Opaque {
                        material.alpha_mode = cut_out_mode(&map.texture);
                    }
                    material.base_color = ColorInput::mapped(map);
                }
                Role::Opacity => self.mask(&mut material, picture, map),
                Role::Emission => material.emissive = ColorInput::mapped(map),
                Role::Specular => material.specular.map = Some(map.into()),
                Role::Relief if is_normal_map(&map.texture) => {
                    material.normal = Some(ScaledMap::new(map, 1.0))
                }
                Role::Relief => {}
                Role::Roughness => material.roughness = ScalarInput::mapped(1.0, map),
                Role::Metalness => material.metallic = ScalarInput::mapped(1.0, map),
                Role::Occlusion => material.occlusion = Some(ScaledMap::new(map, 1.0)),
            }
        }
        material
    }

    fn mask(&self, material: &mut Material, picture: &Picture, map: ImageMap) {
        // Where it is the colour's own image, its alpha counts already.
        if self.picture(Role::Color).is_none_or(|color| color.name != picture.name) {
            let channel = if map.texture.has_alpha() { Channel::Alpha } else { Channel::Red };
            material.opacity = ScalarInput { channel, ..ScalarInput::mapped(1.0, map) };
            material.alpha_mode = AlphaMode::Blend;
        }
    }
}

/// A material, ready for meshes.
pub(crate) struct Paint {
    pub material: Arc<Material>,
    /// For a mesh without texture coordinates.
    unmapped: Arc<Material>,
}

impl Paint {
    /// Reads the images of all recipes together.
    pub fn all(recipes: &[Recipe], context: &Context) -> Result<Vec<Self>, Cause> {
        context.charge::<[Material; 2]>(recipes.len())?;
        let space = |role| match role {
            Role::Color | Role::Emission | Role::Specular => ColorSpace::Srgb,
            _ => ColorSpace::Linear,
        };
        let pictures = recipes.iter().flat_map(|recipe| &recipe.pictures);
        let requests: Vec<_> = pictures.map(|(role, picture)| (picture.source(), space(*role))).collect();
        let mut textures =
            context.edited_textures(&requests, |_, image| without_unset_alpha(image))?.into_iter();

        let paint = |recipe: &Recipe| Self {
            material: recipe.with_textures(&mut textures).into(),
            unmapped: recipe.constants.clone().into(),
        };
        Ok(recipes.iter().map(paint).collect())
    }

    /// A mesh in a paint, or else in the default material. A texture takes the place of its colours.
    pub fn part(paint: Option<&Self>, mesh: &Arc<Mesh>) -> Part {
        let Some(paint) = paint else {
            return Part::new(mesh.clone(), default_material(mesh.colors().is_some()));
        };
        let material = if mesh.uvs(0).is_some() { &paint.material } else { &paint.unmapped };
        if material.base_color.map.is_some() && mesh.colors().is_some() {
            Part::new(Mesh::clone(mesh).without_colors(), material.clone())
        } else {
            Part::new(mesh.clone(), material.clone())
        }
    }
}
