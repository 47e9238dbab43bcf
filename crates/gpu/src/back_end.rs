//! What the renderer asks of a GPU.

use rastrum_pipeline::plan::Draw;
use rastrum_pipeline::{BackEnd, Error, Layer, PassPicture, Settings};
use rastrum_raster::TileMask;
use rastrum_scene::{Camera, Scene};

use crate::linker::Linker;
use crate::script::{Goal, Script};
use crate::{Gpu, GpuError};

impl BackEnd for Gpu {
    fn name(&self) -> &str {
        self.name()
    }

    fn warning(&self) -> Option<String> {
        let name = self.name();
        self.is_software()
            .then(|| format!("{name:?} is no graphics card, but a driver that runs on the processor"))
    }

    fn check(&self, _: &Scene, camera: &Camera, settings: &Settings) -> Result<(), Error> {
        self.health()?;
        if camera.lens.projection(settings.size, 1.0, 2.0).is_ok_and(|view| view.curved_lens().is_some()) {
            return Err(
                GpuError::Unsupported("through a lens with distortion, a fisheye or a panorama").into()
            );
        }
        let scale = if settings.outputs.any_color() { settings.antialiasing.scale() } else { 1 };
        let side = settings.size[0].max(settings.size[1]) * scale;
        let longest = self.context.limits.max_texture_dimension_2d;
        Ok(GpuError::unless_within(
            "the side of the picture, with its supersampling,",
            side.into(),
            longest.into(),
        )?)
    }

    fn draw(&self, picture: &PassPicture, buffers: [&mut [u8]; Layer::ALL.len()]) -> Result<(), Error> {
        let draws = draws(picture)?;
        let pixels = pixel_count(picture);
        let mut color = Vec::new();
        let mut truth = Vec::new();
        let mut layers = Vec::new();
        for (layer, buffer) in
            Layer::ALL.into_iter().zip(buffers).filter(|(layer, _)| picture.outputs.has(*layer))
        {
            if matches!(layer, Layer::Color | Layer::Linear) {
                color.push(buffer);
            } else {
                layers.push((layer, buffer.len() / pixels / 4));
                truth.push(buffer);
            }
        }

        // The hardware has no sample at the centre under MSAA, so ground truth is rasterised by itself.
        for (goal, mut buffers) in [(Goal::Color, color), (Goal::Truth(&layers), truth)] {
            if !buffers.is_empty() {
                self.fill(picture, &draws, goal, &mut buffers)?;
            }
        }
        Ok(())
    }

    fn masks(&self, picture: &PassPicture) -> Result<Vec<TileMask>, Error> {
        let id_of = |draw: &Draw| picture.culler.object(draw).id;
        let mut draws = draws(picture)?;
        draws.sort_by_key(id_of);

        let mut covered = vec![0_u32; pixel_count(picture)];
        let mut masks = Vec::new();
        for alone in draws.chunk_by(|a, b| id_of(a) == id_of(b)) {
            self.fill(picture, alone, Goal::Coverage, &mut [bytemuck::cast_slice_mut(&mut covered)])?;
            masks.extend(TileMask::of_picture(
                &covered,
                picture.rasterizer.size()[0] as usize,
                id_of(&alone[0]),
            ));
        }
        Ok(masks)
    }
}

impl Gpu {
    fn fill(
        &self,
        picture: &PassPicture,
        draws: &[Draw],
        goal: Goal,
        layers: &mut [&mut [u8]],
    ) -> Result<(), Error> {
        self.health()?;
        let script = Script::new(Linker::new(&self.context, &mut self.kept()), picture, draws, goal)?;
        self.run(&script, layers, &picture.settings.interrupt)
    }
}

fn draws(picture: &PassPicture) -> Result<Vec<Draw>, Error> {
    let objects = picture.scene.objects.iter().enumerate();
    let drawn = objects.filter(|(_, object)| object.mesh.drawn_triangle_count() > 0);
    drawn.filter_map(|(index, _)| picture.culler.draw(index, 0).transpose()).collect()
}

fn pixel_count(picture: &PassPicture) -> usize {
    picture.rasterizer.size().iter().map(|&side| side as usize / picture.scale).product()
}
