//! Pictures that wait for each other, so that those which are alike share their commands.

use rastrum_pipeline::{Error, Frame, PassPicture, PictureQueue};
use rastrum_scene::Interrupt;

use crate::Gpu;
use crate::bands::View;
use crate::script::Script;

/// A script keeps its meshes and maps alive. Where each frame has new ones, few may wait.
const MOST_UPLOADED_BYTES: u64 = 32 << 20;
/// The same for the uniforms of scenes with many objects.
const MOST_POOL_WORDS: usize = 4 << 20;

pub struct Queue<'a> {
    gpu: &'a Gpu,
    /// Each with the number of its frame.
    scripts: Vec<(Script, usize)>,
    interrupt: Interrupt,
    /// What the GPU had been sent when the queue was last empty.
    uploaded_before: u64,
}

impl<'a> Queue<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, scripts: Vec::new(), interrupt: Interrupt::default(), uploaded_before: 0 }
    }
}

impl PictureQueue for Queue<'_> {
    fn push(&mut self, picture: &PassPicture, frame: usize) -> Result<(), Error> {
        self.interrupt = picture.settings.interrupt.clone();
        if self.interrupt.is_raised() {
            return Err(Error::Interrupted);
        }
        let scripts = self.gpu.scripts(picture)?;
        // What the first one has brought, the next may well share.
        if self.scripts.is_empty() {
            self.uploaded_before = self.gpu.counts().uploaded_bytes;
        }
        self.scripts.extend(scripts.into_iter().map(|script| (script, frame)));
        Ok(())
    }

    fn is_full(&self) -> bool {
        let uploaded = self.gpu.counts().uploaded_bytes - self.uploaded_before;
        let pool_words: usize = self.scripts.iter().map(|(script, _)| script.pool.len()).sum();
        uploaded > MOST_UPLOADED_BYTES || pool_words > MOST_POOL_WORDS
    }

    fn draw(&mut self, frames: &mut [&mut Frame]) -> Result<(), Error> {
        let scripts = std::mem::take(&mut self.scripts);
        let mut buffers: Vec<_> = frames.iter_mut().map(|frame| frame.bytes_mut()).collect();

        let mut groups: Vec<Vec<View>> = Vec::new();
        for (script, frame) in &scripts {
            let view = View::new(script, &mut buffers[*frame]);
            match groups.iter_mut().find(|group| group[0].script.is_like(script)) {
                Some(group) => group.push(view),
                None => groups.push(vec![view]),
            }
        }
        groups.iter_mut().try_for_each(|views| self.gpu.run(views, &self.interrupt))
    }
}
