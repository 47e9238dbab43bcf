//! The materials of the common profile.

use std::borrow::Cow;

use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Matrix3, Vector2};
use rastrum_shading::{Material, Reflectance};
use rastrum_texture::Wrap;

use super::library::Library;
use super::nodes::name_of;
use crate::assembly::default_material;
use crate::paint::{Picture, Recipe, Role, bounded, phong, with_opacity};
use crate::text::Fault;
use crate::uri::Resource;
use crate::xml::Element;

/// An effect, as one mesh uses it.
struct Effect<'a> {
    element: Element<'a>,
    /// The `<phong>`, or whichever it has.
    shader: Element<'a>,
    /// What it calls the mesh's second texture coordinates.
    second_set: Option<&'a str>,
    is_linear: bool,
    library: &'a Library<'a>,
}

/// Reads a `<material>`. Its colours are sRGB unless `is_linear`.
pub(super) fn recipe<'a>(
    material: Element<'a>,
    second_set: Option<&'a str>,
    is_linear: bool,
    library: &'a Library<'a>,
) -> Result<Recipe<'a>, Fault> {
    library.allowance.spend::<u8>(material.size())?;
    let name = name_of(material).into_owned();
    let element = match material.child("instance_effect") {
        Some(instance) => library.follow_attribute("effect", instance, "url")?,
        None => None,
    };
    let technique = element.and_then(|effect| effect.child("profile_COMMON")?.child("technique"));
    let is_shader = |child: &Element| matches!(child.name, "constant" | "lambert" | "phong" | "blinn");
    let shader = technique.and_then(|technique| technique.children().find(is_shader));
    let (Some(element), Some(shader)) = (element, shader) else {
        library
            .context
            .warn(format_args!("material \"{name}\" is plain: it has no effect of the common profile"));
        return Ok(Recipe { constants: Material { name, ..default_material(false) }, pictures: Vec::new() });
    };

    let effect = Effect { element, shader, second_set, is_linear, library };
    Ok(Recipe { constants: Material { name, ..effect.constants()? }, pictures: effect.pictures()? })
}

impl<'a> Effect<'a> {
    fn parameter(&self, sid: &str) -> Option<Element<'a>> {
        let mut parameters = self.element.descendants().filter(|element| element.name == "newparam");
        parameters.find(|parameter| parameter.attribute("sid").is_some_and(|own| own == sid))
    }

    /// The first numbers of a property, which holds them itself or names a parameter.
    fn numbers(&self, property: &'static str) -> Result<Vec<f64>, Fault> {
        let holder = self.shader.child(property).and_then(|own| match own.child("param") {
            Some(reference) => self.parameter(&reference.attribute("ref")?),
            None => Some(own),
        });
        let is_value = |child: &Element| matches!(child.name, "color" | "float" | "float3" | "float4");
        let value = holder.and_then(|holder| holder.children().find(is_value));
        value.map_or(Ok(Vec::new()), |value| value.numbers(value.text()).take(4).collect())
    }

    fn number(&self, property: &'static str) -> Result<Option<f64>, Fault> {
        Ok(self.numbers(property)?.first().copied())
    }

    fn color(&self, property: &'static str) -> Result<Option<Rgb>, Fault> {
        let written = self
            .numbers(property)?
            .first_chunk::<3>()
            .map(|color| Rgb::from(color.map(|value| bounded(value, 1.0))));
        Ok(written.map(|color| if self.is_linear { color } else { color.to_linear() }))
    }

    fn texture(&self, property: &'static str) -> Option<Element<'a>> {
        self.shader.child(property)?.child("texture")
    }

    fn constants(&self) -> Result<Material, Fault> {
        let diffuse = self.color("diffuse")?;
        let emission = self.color("emission")?.unwrap_or_default();
        let material = if self.shader.name == "constant" {
            let color = diffuse.filter(|_| emission.peak() == 0.0).unwrap_or(emission);
            Material { reflectance: Reflectance::Unlit, base_color: color.into(), ..default_material(false) }
        } else {
            let diffuse = diffuse.unwrap_or(default_material(false).base_color.factor);
            let specular =
                self.color("specular")?.filter(|_| self.shader.name != "lambert").unwrap_or_default();
            Material {
                emissive: emission.into(),
                ..phong(diffuse, specular, self.number("shininess")?.unwrap_or(0.0))
            }
        };
        Ok(with_opacity(material, self.opacity()?))
    }

    fn opacity(&self) -> Result<f64, Fault> {
        let amount = self.number("transparency")?.unwrap_or(1.0);
        let mut color = [1.0; 4];
        color.iter_mut().zip(self.numbers("transparent")?).for_each(|(channel, value)| *channel = value);
        let [r, g, b, alpha] = color;
        let luminance = 0.212671 * r + 0.715160 * g + 0.072169 * b;

        Ok(match self.shader.child("transparent").and_then(|own| own.attribute("opaque")).as_deref() {
            Some("RGB_ZERO" | "A_ZERO") if self.texture("transparent").is_some() => 1.0,
            Some("RGB_ZERO") => 1.0 - luminance * amount,
            Some("A_ZERO") => 1.0 - alpha * amount,
            Some("RGB_ONE") => luminance * amount,
            _ => alpha * amount,
        })
    }

    fn pictures(&self) -> Result<Vec<(Role, Picture<'a>)>, Fault> {
        let is_unlit = self.shader.name == "constant";
        let emission = self.texture("emission");
        let textures = [
            (Role::Color, self.texture("diffuse").or(emission.filter(|_| is_unlit))),
            (Role::Opacity, self.texture("transparent")),
            (Role::Emission, emission.filter(|_| !is_unlit)),
            // No profile has it, but Maya, 3ds Max and Blender agree on this extra.
            (Role::Relief, self.element.find("bump").and_then(|bump| bump.child("texture"))),
        ];

        let mut pictures = Vec::new();
        for (role, texture) in textures.into_iter().filter(|_| self.library.context.options.textures) {
            let picture = texture.map(|texture| self.picture(texture)).transpose()?.flatten();
            pictures.extend(picture.map(|picture| (role, picture)));
        }
        Ok(pictures)
    }

    /// A `<texture>` names a sampler, which names a surface or an image. Some exporters name the image at once.
    fn picture(&self, texture: Element<'a>) -> Result<Option<Picture<'a>>, Fault> {
        let name = texture.required("texture")?;
        let sampler = self.parameter(&name).and_then(|parameter| parameter.child("sampler2D"));
        let through_surface =
            || Some(self.parameter(sampler?.child("source")?.text())?.find("init_from")?.text());
        let direct = sampler.and_then(|sampler| sampler.child("instance_image")?.attribute("url"));
        let id = direct.or_else(|| through_surface().map(Cow::from)).unwrap_or(name);
        let Some(image) = self.library.follow("image", &id)? else {
            self.library.miss("image", &id);
            return Ok(None);
        };

        let wrap = |name| match sampler.and_then(|sampler| sampler.child(name)).map(Element::text) {
            Some("MIRROR") => Wrap::Mirror,
            Some("CLAMP" | "BORDER" | "MIRROR_ONCE") => Wrap::Clamp,
            _ => Wrap::Repeat,
        };
        let is_second =
            self.second_set.is_some() && texture.attribute("texcoord").as_deref() == self.second_set;
        let placed = Picture {
            name: id.into(),
            wrap: ["wrap_s", "wrap_t"].map(wrap),
            uv_set: is_second.into(),
            transform: Some(placement(texture)?),
            ..Picture::default()
        };
        self.with_image(placed, image).map(Some)
    }

    fn with_image(&self, picture: Picture<'a>, image: Element<'a>) -> Result<Picture<'a>, Fault> {
        let context = self.library.context;
        if let Some(data) = image.find("hex").or(image.child("data")) {
            context.charge::<[u8; 2]>(data.text().len())?;
            let digits: Vec<_> =
                data.text().chars().filter_map(|digit| Some(digit.to_digit(16)? as u8)).collect();
            let bytes = digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect();
            return Ok(Picture { bytes: Some(bytes), ..picture });
        }

        let uri = image.find("ref").or(image.find("init_from")).map_or("", Element::text);
        Ok(match Resource::of(uri.strip_prefix("file://").unwrap_or(uri), context)? {
            Resource::Bytes(bytes) => Picture { bytes: Some(bytes), ..picture },
            Resource::File(name) => Picture { name: name.into(), ..picture },
        })
    }
}

/// The tiling that Maya's and 3ds Max's exporters add to a texture.
fn placement(texture: Element) -> Result<Matrix3<f64>, Fault> {
    let value = |name, unset| texture.find(name).map_or(Ok(unset), |element| element.number(element.text()));
    let repeat = Vector2::new(value("repeatU", 1.0)?, value("repeatV", 1.0)?);
    let offset = Vector2::new(value("offsetU", 0.0)?, value("offsetV", 0.0)?);
    Ok(Matrix3::new_nonuniform_scaling(&repeat).append_translation(&offset))
}
