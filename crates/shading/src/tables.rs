//! The large tables that lighting reads, for a GPU to copy.

use rastrum_math::trace::Shared;

use crate::{BehindGlass, Lighting, PlacedLight};

impl Lighting {
    /// Its shadow maps, horizons, sky maps and fronts of glass.
    pub fn tables(&self) -> Vec<Shared<'_>> {
        let mut tables = self.blockers.tables();
        tables.extend(
            self.lights
                .iter()
                .flat_map(PlacedLight::shadow_maps)
                .map(|map| Shared::new(map, map.distances())),
        );
        if let BehindGlass::Wanted(fronts) = &self.behind_glass {
            tables.push(Shared::new(fronts, &fronts.distances));
        }
        tables
    }
}
