//! Several frames that a device draws together.

use rastrum_scene::{Camera, Scene};

use crate::{Device, Error, Frame, PassPicture, PictureQueue, Renderer, Settings};

/// Frames whose last passes wait for each other, which makes small ones far cheaper on a GPU. The processor
/// draws each at once. Without [`finish`](Self::finish), a GPU leaves frames undrawn.
///
/// ```
/// use rastrum_pipeline::{Frame, FrameQueue, Renderer, Settings};
/// # let scene = rastrum_scene::Scene::default();
/// # let cameras = vec![rastrum_scene::Camera::new(Default::default(), Default::default()); 3];
///
/// let settings = Settings { size: [64, 64], ..Settings::default() };
/// let mut renderer = Renderer::new();
/// let mut frames = vec![Frame::default(); cameras.len()];
///
/// let mut queue = FrameQueue::new(&mut renderer, &settings.device);
/// for (camera, frame) in cameras.iter().zip(&mut frames) {
///     queue.add(&scene, camera, &settings, frame)?;
/// }
/// queue.finish()?;
/// assert_eq!(frames[2].color.len(), 64 * 64);
/// # Ok::<(), rastrum_pipeline::Error>(())
/// ```
#[must_use = "its frames may be undrawn until `finish`"]
pub struct FrameQueue<'a> {
    renderer: &'a mut Renderer,
    device: &'a Device,
    pictures: Option<Box<dyn PictureQueue + 'a>>,
    /// Those that the pictures are for.
    frames: Vec<&'a mut Frame>,
    /// Of the frames that were drawn before `finish`, which reports it.
    failure: Option<Error>,
}

impl<'a> FrameQueue<'a> {
    /// For the frames whose settings name this device. Others do not wait.
    pub fn new(renderer: &'a mut Renderer, device: &'a Device) -> Self {
        Self {
            renderer,
            device,
            pictures: device.back_end().map(|back_end| back_end.queue()),
            frames: Vec::new(),
            failure: None,
        }
    }

    /// Begins what [`Renderer::render_into`] does. The scene may be changed or dropped afterwards.
    pub fn add(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        frame: &'a mut Frame,
    ) -> Result<(), Error> {
        let Some(pictures) = self.pictures.as_mut().filter(|_| settings.device == *self.device) else {
            return self.renderer.render_into(scene, camera, settings, frame);
        };
        let number = self.frames.len();
        let mut postpone = |picture: &PassPicture| pictures.push(picture, number);
        let outcome = self.renderer.begin(scene, camera, settings, frame, Some(&mut postpone));
        // Even a frame that has failed may have a picture in the queue.
        self.frames.push(frame);
        outcome?;
        if pictures.is_full() {
            let outcome = pictures.draw(&mut self.frames);
            self.frames.clear();
            self.failure = self.failure.take().or(outcome.err());
        }
        Ok(())
    }

    /// Draws all that waits. After an error, any of the queue's frames may be undrawn.
    pub fn finish(mut self) -> Result<(), Error> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        self.pictures.map_or(Ok(()), |mut pictures| pictures.draw(&mut self.frames))
    }
}
