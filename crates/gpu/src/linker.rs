//! Tracing a picture's functions, and gathering what they read.

use foldhash::HashMap;
use rastrum_math::trace::{self, Resident, Shared, TraceError};
use rastrum_texture::Texture;

use crate::GpuError;
use crate::functions::Scratch;
use crate::gpu::{Context, Kept};
use crate::layouts::bind;
use crate::pipelines::{Recipe, Shape, Step, Stores};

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
    shape: Shape,
    /// The number of its list of images.
    images: usize,
}

/// A pipeline with its images.
pub struct Bound<Pipeline> {
    pub pipeline: Pipeline,
    pub images: wgpu::BindGroup,
}

/// Joins traced functions with their uniforms, tables, images and pipelines.
pub struct Linker<'a> {
    context: &'a Context,
    kept: &'a mut Kept,
    /// The uniforms of all functions so far.
    pub pool: Vec<u32>,
    image_lists: Vec<Vec<wgpu::TextureView>>,
    image_list_numbers: HashMap<Vec<usize>, usize>,
    /// They keep those addresses from being used again.
    textures: Vec<Texture>,
    image_groups: HashMap<Vec<usize>, wgpu::BindGroup>,
}

impl<'a> Linker<'a> {
    pub fn new(context: &'a Context, kept: &'a mut Kept) -> Self {
        kept.heap.sweep();
        kept.images.sweep();
        Self {
            context,
            kept,
            pool: Vec::new(),
            image_lists: Vec::new(),
            image_list_numbers: HashMap::default(),
            textures: Vec::new(),
            image_groups: HashMap::default(),
        }
    }

    /// Uploads those of some tables that the GPU lacks.
    pub fn place<'t>(
        &mut self,
        tables: impl IntoIterator<Item = Shared<'t>>,
    ) -> Result<Vec<Resident>, GpuError> {
        tables.into_iter().map(|table| self.kept.heap.place(self.context, &table)).collect()
    }

    /// Traces a function. `blame` names the shader, should that fail.
    pub fn record(
        &mut self,
        name: &'static str,
        resident: &[Resident],
        blame: &dyn Fn() -> String,
        body: &mut dyn FnMut(&mut Scratch),
    ) -> Result<Function, GpuError> {
        let refusal = |cause: TraceError| GpuError::Untraceable { shader: blame(), cause };
        let recording = trace::record(resident, || body(&mut self.kept.scratch)).map_err(refusal)?;

        let uniforms = self.pool.len() as u32;
        self.pool.extend(recording.words);
        GpuError::unless_within(
            "the bytes of the uniforms",
            4 * self.pool.len() as u64,
            self.context.largest_buffer,
        )?;

        let textures =
            recording.images.into_iter().map(|image| *image.downcast().expect("only textures are sampled"));
        let textures: Vec<Texture> = textures.collect();
        let shape =
            Shape { name, graph: self.kept.pipelines.number_of(recording.graph), images: textures.len() };
        Ok(Function { code: Code { shape, images: self.image_list(textures)? }, uniforms })
    }

    fn image_list(&mut self, textures: Vec<Texture>) -> Result<usize, GpuError> {
        let addresses =
            textures.iter().map(|texture| std::sync::Arc::as_ptr(&texture.owner()).addr()).collect();
        if let Some(&number) = self.image_list_numbers.get(&addresses) {
            return Ok(number);
        }
        let views = textures.iter().map(|texture| self.kept.images.view(self.context, texture));
        self.image_lists.push(views.collect::<Result<_, _>>()?);
        self.image_list_numbers.insert(addresses, self.image_lists.len() - 1);
        self.textures.extend(textures);
        Ok(self.image_lists.len() - 1)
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
        Ok(Bound { pipeline: self.kept.pipelines.compute(self.context, &recipe), images })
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
        Ok(Bound { pipeline: self.kept.pipelines.render(self.context, &recipe), images })
    }

    fn image_group(&mut self, functions: &[Code]) -> Result<wgpu::BindGroup, GpuError> {
        let lists: Vec<_> =
            functions.iter().filter(|code| code.shape.images > 0).map(|code| code.images).collect();
        if let Some(known) = self.image_groups.get(&lists) {
            return Ok(known.clone());
        }
        let views: Vec<_> = lists.iter().flat_map(|&list| &self.image_lists[list]).collect();
        // The workspace has two more.
        let most = self.context.limits.max_sampled_textures_per_shader_stage - 2;
        GpuError::unless_within("the textures of one shader", views.len() as u64, most.into())?;

        let layout = self.kept.pipelines.image_layout(self.context, views.len());
        let group =
            bind(&self.context.device, &layout, views.into_iter().map(wgpu::BindingResource::TextureView));
        Ok(self.image_groups.entry(lists).or_insert(group).clone())
    }
}
