//! What the renderer asks of a GPU.

use rastrum_pipeline::plan::Draw;
use rastrum_pipeline::{BackEnd, Error, Layer, Outputs, PassPicture, PictureQueue, Settings};
use rastrum_raster::TileMask;
use rastrum_scene::{Camera, Scene};

use crate::bands::View;
use crate::linker::Linker;
use crate::queue::Queue;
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

    fn draw(&self, picture: &PassPicture, mut buffers: [&mut [u8]; Layer::ALL.len()]) -> Result<(), Error> {
        for script in self.scripts(picture)? {
            self.run(&mut [View::new(&script, &mut buffers)], &picture.settings.interrupt)?;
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
            let script = self.script(picture, alone, Goal::Coverage)?;
            let mut buffers = <[&mut [u8]; Layer::ALL.len()]>::default();
            buffers[Layer::Ids as usize] = bytemuck::cast_slice_mut(&mut covered);
            self.run(&mut [View::new(&script, &mut buffers)], &picture.settings.interrupt)?;
            masks.extend(TileMask::of_picture(
                &covered,
                picture.rasterizer.size()[0] as usize,
                id_of(&alone[0]),
            ));
        }
        Ok(masks)
    }

    fn queue(&self) -> Box<dyn PictureQueue + '_> {
        Box::new(Queue::new(self))
    }
}

impl Gpu {
    /// The hardware has no sample at the centre under MSAA, so ground truth has a script of its own.
    pub(crate) fn scripts(&self, picture: &PassPicture) -> Result<Vec<Script>, Error> {
        let draws = draws(picture)?;
        let has_truth = picture.outputs.ground_truth() != Outputs::NONE;
        let goals = [picture.outputs.any_color().then_some(Goal::Color), has_truth.then_some(Goal::Truth)];
        Ok(goals
            .into_iter()
            .flatten()
            .map(|goal| self.script(picture, &draws, goal))
            .collect::<Result<_, _>>()?)
    }

    /// Any number of threads may trace at once.
    fn script(&self, picture: &PassPicture, draws: &[Draw], goal: Goal) -> Result<Script, GpuError> {
        self.health()?;
        let spare = self.kept().tracers.pop();
        let (mut scratch, mut recordings) = spare.unwrap_or_default();
        recordings.begin_picture();
        let script = Script::new(Linker::new(self, &mut scratch), &mut recordings, picture, draws, goal);
        self.kept().tracers.push((scratch, recordings));
        script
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
