//! Tracing a picture's functions, and gathering what they read.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_math::trace::{self, Resident, Shared, TraceError};
use rastrum_texture::Texture;

use crate::functions::Scratch;
use crate::images::address_of;
use crate::pipelines::{Recipe, Shape, Step, Stores};
use crate::{Gpu, GpuError};

/// What keeps a table in the heap.
pub type Owner = Arc<dyn Any + Send + Sync>;

/// A traced function, before it has a place in a picture.
pub struct Recorded {
    shape: Shape,
    words: Vec<u32>,
    textures: Vec<Texture>,
}

/// A traced function of one picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function {
    pub code: Code,
    /// Where its uniforms start in the pool.
    pub uniforms: u32,
}

/// What functions must have in common to run in one draw call or dispatch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Code {
    pub shape: Shape,
    /// The number of its list of images.
    images: usize,
}

/// A pipeline with its images.
#[derive(PartialEq)]
pub struct Bound<Pipeline> {
    pub pipeline: Pipeline,
    pub images: wgpu::BindGroup,
}

/// Joins traced functions with their uniforms, tables, images and pipelines.
pub struct Linker<'a> {
    pub gpu: &'a Gpu,
    pub scratch: &'a mut Scratch,
    /// The uniforms of all functions so far.
    pool: Vec<u32>,
    owners: Vec<Owner>,
    image_lists: Vec<Vec<Texture>>,
    /// By the addresses of their textures.
    image_list_numbers: HashMap<Vec<usize>, usize>,
    traced_functions: u64,
}

impl<'a> Linker<'a> {
    pub fn new(gpu: &'a Gpu, scratch: &'a mut Scratch) -> Self {
        let mut kept = gpu.kept();
        kept.heap.sweep();
        kept.images.sweep();
        Self {
            gpu,
            scratch,
            pool: Vec::new(),
            owners: Vec::new(),
            image_lists: vec![Vec::new()],
            image_list_numbers: HashMap::default(),
            traced_functions: 0,
        }
    }

    /// The pool, and the owners of the tables that its functions read.
    pub fn finish(self) -> (Vec<u32>, Vec<Owner>) {
        self.gpu.kept().counts.traced_functions += self.traced_functions;
        (self.pool, self.owners)
    }

    /// Uploads those of some tables that the GPU lacks.
    pub fn place<'t>(
        &mut self,
        tables: impl IntoIterator<Item = Shared<'t>>,
    ) -> Result<Vec<Resident>, GpuError> {
        let mut resident = Vec::new();
        for table in tables {
            resident.push(self.gpu.kept().heap.place(&self.gpu.context, &table)?);
            self.hold(table.owner);
        }
        Ok(resident)
    }

    pub fn hold(&mut self, owner: Owner) {
        self.owners.push(owner);
    }

    /// Traces a function. `blame` names the shader, should that fail.
    pub fn trace(
        &mut self,
        name: &'static str,
        resident: &[Resident],
        blame: &dyn Fn() -> String,
        body: &mut dyn FnMut(&mut Scratch),
    ) -> Result<Recorded, GpuError> {
        let refusal = |cause: TraceError| GpuError::Untraceable { shader: blame(), cause };
        let recording = trace::record(resident, || body(self.scratch)).map_err(refusal)?;
        self.traced_functions += 1;

        let textures =
            recording.images.into_iter().map(|image| *image.downcast().expect("only textures are sampled"));
        let textures: Vec<Texture> = textures.collect();
        let shape = Shape { name, graph: self.gpu.graphs.number_of(recording.graph), images: textures.len() };
        Ok(Recorded { shape, words: recording.words, textures })
    }

    /// Gives a function its place in the picture.
    pub fn link(&mut self, recorded: &Recorded) -> Result<Function, GpuError> {
        let uniforms = self.pool.len() as u32;
        self.pool.extend_from_slice(&recorded.words);
        let bytes = 4 * self.pool.len() as u64;
        GpuError::unless_within("the bytes of the uniforms", bytes, self.gpu.context.largest_buffer)?;
        Ok(Function {
            code: Code { shape: recorded.shape, images: self.image_list(&recorded.textures) },
            uniforms,
        })
    }

    /// Traces a function and links it.
    pub fn record(
        &mut self,
        name: &'static str,
        resident: &[Resident],
        blame: &dyn Fn() -> String,
        body: &mut dyn FnMut(&mut Scratch),
    ) -> Result<Function, GpuError> {
        let recorded = self.trace(name, resident, blame, body)?;
        self.link(&recorded)
    }

    /// The first list is the empty one.
    fn image_list(&mut self, textures: &[Texture]) -> usize {
        if textures.is_empty() {
            return 0;
        }
        *self.image_list_numbers.entry(textures.iter().map(address_of).collect()).or_insert_with(|| {
            self.image_lists.push(textures.into());
            self.image_lists.len() - 1
        })
    }

    pub fn compute(
        &mut self,
        step: Step,
        samples: u32,
        functions: &[Code],
        stores: Stores,
    ) -> Result<Bound<wgpu::ComputePipeline>, GpuError> {
        let images = self.image_group(functions)?;
        let recipe =
            Recipe { step, samples, functions: functions.iter().map(|code| code.shape).collect(), stores };
        let pipeline = self.gpu.kept().pipelines.compute(&self.gpu.context, &self.gpu.graphs, &recipe);
        Ok(Bound { pipeline, images })
    }

    pub fn render(
        &mut self,
        step: Step,
        samples: u32,
        functions: &[Code],
    ) -> Result<Bound<wgpu::RenderPipeline>, GpuError> {
        let images = self.image_group(functions)?;
        let functions = functions.iter().map(|code| code.shape).collect();
        let recipe = Recipe { step, samples, functions, stores: Stores::default() };
        let pipeline = self.gpu.kept().pipelines.render(&self.gpu.context, &self.gpu.graphs, &recipe);
        Ok(Bound { pipeline, images })
    }

    fn image_group(&self, functions: &[Code]) -> Result<wgpu::BindGroup, GpuError> {
        let context = &self.gpu.context;
        let textures: Vec<_> = functions.iter().flat_map(|code| &self.image_lists[code.images]).collect();
        // The workspace has two more.
        let most = context.limits.max_sampled_textures_per_shader_stage - 2;
        GpuError::unless_within("the textures of one shader", textures.len() as u64, most.into())?;

        let mut kept = self.gpu.kept();
        let layout = kept.pipelines.image_layout(context, textures.len());
        kept.images.group(context, &layout, &textures)
    }
}
