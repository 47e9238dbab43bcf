//! Compiling each pipeline once.

use foldhash::HashMap;

use crate::gpu::Context;
use crate::graphs::Graphs;
use crate::layouts::Layouts;
use crate::source::source;
use crate::workspace::{DEPTH_FORMAT, ID_FORMAT};

/// A traced function, as far as compiling it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub name: &'static str,
    /// The number of its graph.
    pub graph: usize,
    pub images: usize,
}

/// Which faces a draw call keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Faces {
    Front,
    /// They are moved away by the error of their depth, so that of two opposite twins the front shows.
    Back,
    Both,
}

/// The WGSL that calls the traced functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Raster {
        faces: Faces,
        is_translucent: bool,
        discards: bool,
        is_painter: bool,
    },
    /// The entry point of `fragments.wgsl` with this name.
    Fragments(&'static str),
    Shade,
    Dim,
    Resolve,
    Depth,
    Truth,
}

/// The words that a step writes for each pixel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stores {
    /// How many belong to the layers before its own.
    pub skipped: usize,
    /// How many each of its layers has.
    pub layers: Vec<usize>,
}

/// All that a pipeline depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub step: Step,
    pub samples: u32,
    pub functions: Vec<Shape>,
    pub stores: Stores,
}

#[derive(Default)]
pub struct Pipelines {
    image_layouts: HashMap<usize, wgpu::BindGroupLayout>,
    render: HashMap<Recipe, wgpu::RenderPipeline>,
    compute: HashMap<Recipe, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn len(&self) -> usize {
        self.render.len() + self.compute.len()
    }

    pub fn image_layout(&mut self, context: &Context, count: usize) -> wgpu::BindGroupLayout {
        self.image_layouts.entry(count).or_insert_with(|| Layouts::images(&context.device, count)).clone()
    }

    pub fn compute(&mut self, context: &Context, graphs: &Graphs, recipe: &Recipe) -> wgpu::ComputePipeline {
        if let Some(known) = self.compute.get(recipe) {
            return known.clone();
        }
        let (module, layout) = self.parts(context, graphs, recipe);
        let pipeline = context.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(if let Step::Fragments(name) = recipe.step { name } else { "main" }),
            compilation_options: Default::default(),
            cache: None,
        });
        self.compute.entry(recipe.clone()).or_insert(pipeline).clone()
    }

    /// # Panics
    /// If the step is not [`Step::Raster`].
    pub fn render(&mut self, context: &Context, graphs: &Graphs, recipe: &Recipe) -> wgpu::RenderPipeline {
        if let Some(known) = self.render.get(recipe) {
            return known.clone();
        }
        let Step::Raster { faces, is_translucent, .. } = recipe.step else {
            panic!("the step rasterises nothing")
        };
        let (module, layout) = self.parts(context, graphs, recipe);
        let (cull_mode, bias) = match faces {
            Faces::Front => (Some(wgpu::Face::Back), Default::default()),
            Faces::Back => (Some(wgpu::Face::Front), BACK_FACE_BIAS),
            Faces::Both => Default::default(),
        };
        let ids = [Some(ID_FORMAT.into())];
        let pipeline = context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!is_translucent),
                depth_compare: Some(if is_translucent {
                    wgpu::CompareFunction::Always
                } else {
                    wgpu::CompareFunction::Greater
                }),
                stencil: Default::default(),
                bias,
            }),
            multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(if is_translucent { "translucent" } else { "opaque" }),
                compilation_options: Default::default(),
                targets: if is_translucent { &[] } else { &ids },
            }),
            multiview_mask: None,
            cache: None,
        });
        self.render.entry(recipe.clone()).or_insert(pipeline).clone()
    }

    fn parts(
        &mut self,
        context: &Context,
        graphs: &Graphs,
        recipe: &Recipe,
    ) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        let source = wgpu::ShaderSource::Wgsl(source(recipe, graphs, context.layouts.samplers.len()).into());
        let module =
            context.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });

        let images =
            self.image_layout(context, recipe.functions.iter().map(|function| function.images).sum());
        // The opaque pass draws into textures of the workspace, and so cannot have it bound.
        let is_opaque_pass = matches!(recipe.step, Step::Raster { is_translucent: false, .. });
        let work = (!is_opaque_pass).then(|| context.layouts.work(recipe.samples));
        let layout = context.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&context.layouts.common), work, Some(&images)],
            immediate_size: 0,
        });
        (module, layout)
    }
}

/// Snapping moves a corner by up to 1/512 pixel each way, and rounding does the rest.
const BACK_FACE_BIAS: wgpu::DepthBiasState =
    wgpu::DepthBiasState { constant: -16, slope_scale: -2.0 / 256.0, clamp: 0.0 };
