//! A small picture from each filter and wrap mode, with every pixel held to its right value.

use rastrum_math::Rgba;
use rastrum_math::nalgebra::{Point2, Vector2};
use rastrum_texture::{Filter, Footprint, Mipmapping, Sampler, TexelFilter, Texture, Wrap, mip_level};

use crate::oracle::{Grid, WRAPS, digits};

/// A texture from rows of the digits 0 to 9.
fn drawing(rows: &[&str]) -> Texture {
    let texel = |x: u32, y: u32| Rgba::splat(f32::from(rows[y as usize].as_bytes()[x as usize] - b'0') / 9.0);
    Texture::from_fn(rows[0].len() as u32, rows.len() as u32, texel).unwrap()
}

#[test]
fn each_filter_magnifies_a_dot() {
    let dot = drawing(&["2222", "2922", "2222", "2222"]);
    let grid = Grid::of(&dot.level(0));
    let wrap = [Wrap::Clamp; 2];

    let mut report = String::new();
    for filter in [Filter::Nearest, Filter::Bilinear, Filter::Bicubic] {
        let picture = digits(20, 10, |x, y| {
            let uv = [(x as f32 + 0.5) / 20.0, (y as f32 + 0.75) / 12.5];
            let exact = match filter {
                Filter::Nearest => grid.nearest(uv, wrap),
                Filter::Bilinear => grid.bilinear(uv, wrap),
                _ => grid.catmull_rom(uv, wrap),
            };
            let ours = f64::from(dot.sample(&Sampler { filter, wrap }, Footprint::point(uv.into())).g);
            assert!((ours - exact).abs() < 1.0 / 255.0, "{filter:?} at {uv:?}");
            ours
        });
        report += &format!("{filter:?}\n{picture}");
    }
    insta::assert_snapshot!(report);
}

#[test]
fn each_wrap_mode_continues_the_image() {
    let numbers = drawing(&["123", "456"]);
    let grid = Grid::of(&numbers.level(0));

    let mut report = String::new();
    for wrap in WRAPS.map(|wrap| [wrap; 2]).into_iter().chain([[Wrap::Repeat, Wrap::Clamp]]) {
        // The image itself is in the middle.
        let picture = digits(9, 6, |x, y| {
            let texel = [i64::from(x) - 3, i64::from(y) - 2];
            let uv = Point2::new((texel[0] as f32 + 0.5) / 3.0, (texel[1] as f32 + 0.5) / 2.0);
            let ours = numbers.sample(&Sampler { filter: Filter::Nearest, wrap }, Footprint::point(uv)).g;
            assert_eq!(f64::from(ours), grid.texel(texel, wrap));
            ours.into()
        });
        report += &format!("{wrap:?}\n{picture}");
    }
    insta::assert_snapshot!(report);
}

/// Stripes four texels wide, which level 3 is the first to lose.
fn stripes() -> Texture {
    Texture::from_fn(64, 64, |x, _| Rgba::splat((x / 4 % 2) as f32)).unwrap()
}

/// A pixel in the middle of a white stripe, so many texels across and along it.
fn on_a_stripe(across: f32, along: f32) -> Footprint {
    Footprint::new(Point2::new(6.0 / 64.0, 0.5), Vector2::x() * across / 64.0, Vector2::y() * along / 64.0)
}

#[test]
fn each_filter_minifies_stripes() {
    let stripes = stripes();
    let linear = TexelFilter::Linear;
    let nearest_level = Filter::Mixed { magnify: linear, minify: linear, mipmapping: Mipmapping::Nearest };

    // Pixels one texel across the stripes and ever longer along them, which are truly white.
    let lengths = [1.0, 2.0, 4.0, 5.0, 6.0, 7.0, 8.0, 16.0];
    let mut report = format!("{:14}{lengths:5.0?}\n", "length");
    for (name, filter) in [
        ("bilinear", Filter::Bilinear),
        ("nearest level", nearest_level),
        ("trilinear", Filter::Trilinear),
        ("anisotropic", Filter::Anisotropic),
    ] {
        let values = lengths
            .map(|length| stripes.sample(&Sampler::new(filter, Wrap::Repeat), on_a_stripe(1.0, length)).g);
        for (value, length) in values.into_iter().zip(lengths) {
            let share_of_gray = match filter {
                Filter::Trilinear => (libm::log2f(length) - 2.0).clamp(0.0, 1.0),
                Filter::Mixed { .. } => f32::from(libm::log2f(length) > 2.5),
                _ => 0.0,
            };
            assert!((value - (1.0 - share_of_gray / 2.0)).abs() < 1.0 / 32.0, "{name} at {length}");
        }
        report += &format!("{name:14}{values:5.2?}\n");
    }
    insta::assert_snapshot!(report);
}

#[test]
fn the_mip_level_follows_the_longer_side() {
    let sides = [0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 16.0];
    let mut report = format!("     {sides:5.1?}\n");
    for along in sides {
        let levels = sides.map(|across| mip_level([64, 64], &on_a_stripe(across, along)));
        for (level, across) in levels.into_iter().zip(sides) {
            assert!((level - libm::log2f(across.max(along)).max(0.0)).abs() < 1.0 / 23.0);
        }
        report += &format!("{along:4.1} {levels:5.2?}\n");
    }
    insta::assert_snapshot!(report);
}
