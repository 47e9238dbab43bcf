//! Prints a ball under one light with three reflectance models.

use rastrum_shading::math::{Rgb, Vec3};
use rastrum_shading::pbr::Microfacets;
use rastrum_shading::{Cosines, ToneMap, classic};

const MODELS: [fn(&Cosines) -> Rgb; 3] = [
    |cosines| Rgb::splat(0.6 * classic::lambert(cosines)),
    |cosines| Rgb::splat(0.4 * classic::lambert(cosines) + 0.6 * classic::blinn_phong(cosines, 30.0)),
    |cosines| Microfacets::metallic_roughness(Rgb::splat(0.8), 1.0, 0.6).reflect(cosines) * 2.0,
];

fn main() {
    let light = Vec3::new(-0.48, 0.6, 0.64);
    let view = Vec3::new(0.0, 0.0, 1.0);
    println!("{:^28}{:^28}{:^28}", "Lambert", "Blinn-Phong", "rough metal");
    for row in 0..13_u8 {
        let mark = |column: u8| {
            let (x, y) = ((f32::from(column % 28) - 13.5) / 13.0, (6.0 - f32::from(row)) / 6.5);
            if x * x + y * y >= 1.0 {
                return ' ';
            }
            let cosines = Cosines::new(Vec3::new(x, y, (1.0 - x * x - y * y).sqrt()), light, view);
            let color = ToneMap::Aces.apply(MODELS[usize::from(column / 28)](&cosines));
            char::from(b".:-=+*#%@"[(color.g * 8.0).round() as usize])
        };
        println!("{}", (0..84).map(mark).collect::<String>());
    }
}
