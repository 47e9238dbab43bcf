//! All that the GPU does for one picture, as plain data that each band runs again.

use std::ops::Range;

use foldhash::HashMap;
use rastrum_pipeline::plan::{Draw, Placement};
use rastrum_pipeline::{Layer, Outputs, PassPicture};
use rastrum_raster::{Cull, Samples, Visibility};

use crate::depth::DepthScale;
use crate::functions::{Scratch, blend, depth, picture};
use crate::linker::{Bound, Code, Function, Linker, Owner};
use crate::list::{Entry, Lister};
use crate::pipelines::{Faces, Step, Stores};
use crate::recordings::Recordings;
use crate::{GpuError, pieces};

/// What a script fills.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The picture's one kind of colour.
    Color,
    /// Its layers of ground truth. Every surface counts as opaque.
    Truth,
    /// The layer of IDs, but only as 0 where nothing is drawn, and else 1.
    Coverage,
}

impl Goal {
    /// Each with the words of a pixel. Depth comes first.
    fn layers(self, picture: &PassPicture) -> Vec<(Layer, usize)> {
        let outputs = match self {
            Self::Color => {
                Outputs { color: picture.outputs.color, linear: picture.outputs.linear, ..Outputs::NONE }
            }
            Self::Truth => picture.outputs.ground_truth(),
            Self::Coverage => Outputs::NONE.with(Layer::Ids),
        };
        let words = |layer| match layer {
            Layer::Attributes => picture.scene.attribute_channels(),
            _ => Layer::pixel_bytes(layer) / 4,
        };
        outputs.layers().map(|layer| (layer, words(layer))).collect()
    }
}

/// Triangles that are rasterised in one draw call.
pub struct Run {
    pub bound: Bound<wgpu::RenderPipeline>,
    pub ids: Range<u32>,
    pub faces: Faces,
}

/// One dispatch.
#[derive(PartialEq)]
pub struct Dispatch {
    pub bound: Bound<wgpu::ComputePipeline>,
    pub batch: u32,
    pub uniforms: [u32; 3],
}

/// The dispatches that take fragments from the rasteriser to their colours.
#[derive(PartialEq)]
pub struct Shading {
    pub gather: Dispatch,
    pub allot: Dispatch,
    pub sort: Dispatch,
    pub batches: Vec<Dispatch>,
    /// Only if there are translucent fragments.
    pub dim: Option<Dispatch>,
}

pub struct Script {
    /// Of the raster.
    pub size: [u32; 2],
    pub scale: u32,
    pub samples: u32,
    /// What it fills, each with the words of a pixel.
    pub layers: Vec<(Layer, usize)>,
    pub pool: Vec<u32>,
    /// Where in the pool the draws start, and how many there are.
    pub draws: [u32; 2],
    pub opaque: Vec<Run>,
    pub translucent: Vec<Run>,
    pub shading: Option<Shading>,
    /// These run for each pixel of the picture, and write the output.
    pub writers: Vec<Dispatch>,
    /// They keep its tables in the heap until it has run.
    _owners: Vec<Owner>,
}

impl Script {
    pub fn new(
        linker: Linker,
        recordings: &mut Recordings,
        picture: &PassPicture,
        draws: &[Draw],
        goal: Goal,
    ) -> Result<Self, GpuError> {
        let is_shaded = matches!(goal, Goal::Color);
        let samples = if is_shaded && picture.rasterizer.samples != Samples::One { 4 } else { 1 };
        let mut writer = Writer { linker, picture, samples, is_shaded };

        let layers = goal.layers(picture);
        // The frame's depth is measured on the triangle. For shadow maps and the like, the hardware's will do.
        let reads_depth = matches!(layers[..], [(Layer::Depth, _), ..]) && !picture.culler.is_camera_view();
        let measured = if let Goal::Truth = goal { &layers[usize::from(reads_depth)..] } else { &[] };
        let depths = DepthScale::new(picture, draws)?;
        let mut lister = Lister::new(picture, &mut writer.linker, recordings, depths)?;
        let entries = draws.iter().map(|draw| lister.entry(draw, is_shaded, measured));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;

        let stores = Stores {
            skipped: reads_depth.into(),
            layers: measured.iter().map(|&(_, words)| words).collect(),
        };
        let (batches, batch_numbers) = writer.batches(&entries, &stores)?;
        let opaque = writer.runs(&entries, false)?;
        let translucent = writer.runs(&entries, true)?;
        let (shading, mut writers) = match goal {
            Goal::Color => {
                let has_layers = !translucent.is_empty();
                let (dim, resolve) = match samples {
                    1 => writer.blending::<1>(has_layers)?,
                    _ => writer.blending::<4>(has_layers)?,
                };
                (Some(writer.shading(batches, dim)?), vec![resolve])
            }
            Goal::Truth => (None, batches),
            Goal::Coverage => (None, vec![writer.of_depth(&mut |_| picture::mark())?]),
        };
        if reads_depth {
            writers.push(writer.of_depth(&mut |_| picture::distance(picture, depths))?);
        }

        let (mut pool, _owners) = writer.linker.finish();
        let draws = [pool.len() as u32, entries.len() as u32];
        pool.extend(
            entries.iter().zip(batch_numbers).flat_map(|(entry, batch)| entry.words(picture, depths, batch)),
        );
        let measures_depth = matches!(measured, [(Layer::Depth, _), ..]);
        pool.extend(pieces::table(picture, if measures_depth { &entries } else { &[] }));
        let size = picture.rasterizer.size();
        Ok(Self {
            size,
            scale: picture.scale as u32,
            samples,
            layers,
            pool,
            draws,
            opaque,
            translucent,
            shading,
            writers,
            _owners,
        })
    }

    /// Whether the same dispatches can serve both. Their pools, and what they rasterise, may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        let sizes = |script: &Self| (script.size, script.scale, script.samples, script.draws);
        sizes(self) == sizes(other)
            && self.layers == other.layers
            && self.shading == other.shading
            && self.writers == other.writers
    }

    /// Those that are rasterised.
    pub fn triangles(&self) -> u64 {
        self.opaque.iter().chain(&self.translucent).map(|run| run.ids.len() as u64).sum()
    }
}

struct Writer<'a> {
    linker: Linker<'a>,
    picture: &'a PassPicture<'a>,
    samples: u32,
    is_shaded: bool,
}

impl Writer<'_> {
    /// Front faces and then back faces, each in the scene's order. Neighbours that are alike share a call.
    fn runs(&mut self, entries: &[Entry], is_translucent: bool) -> Result<Vec<Run>, GpuError> {
        let is_painter = self.picture.rasterizer.visibility == Visibility::Painter;
        let mut runs: Vec<Run> = Vec::new();
        for faces in [Faces::Both, Faces::Front, Faces::Back] {
            let mut last = Vec::new();
            for entry in entries.iter().filter(|entry| has_faces(&entry.draw, faces)) {
                if (self.is_shaded && !entry.draw.traits.transparency.hides_objects()) != is_translucent {
                    continue;
                }
                let discards = entry.coverage.is_some();
                let functions =
                    codes([Some(entry.place), entry.corners.filter(|_| discards), entry.coverage]);
                match runs.last_mut() {
                    Some(run) if functions == last && run.ids.end == entry.ids.start => {
                        run.ids.end = entry.ids.end
                    }
                    _ => {
                        let step = Step::Raster { faces, is_translucent, discards, is_painter };
                        let bound = self.linker.render(step, self.samples, &functions)?;
                        runs.push(Run { bound, ids: entry.ids.clone(), faces });
                    }
                }
                last = functions;
            }
        }
        Ok(runs)
    }

    /// A dispatch for each group of entries that are shaded or measured alike, and each entry's group.
    fn batches(&mut self, entries: &[Entry], stores: &Stores) -> Result<(Vec<Dispatch>, Vec<u32>), GpuError> {
        let mut batches = Vec::new();
        let mut known = HashMap::default();
        let mut numbers = Vec::new();
        let picture = self.picture;
        let is_measured = entries.iter().any(|entry| entry.measure.is_some());
        let test_piece = is_measured
            .then(|| self.record("test_piece", &mut |_| depth::test_piece(picture)))
            .transpose()?;
        for entry in entries {
            // All of a batch's fragments have the same uniforms, which a GPU loads far more cheaply.
            let (step, functions, uniforms) = match (entry.shade, test_piece) {
                (Some(shade), _) => (Step::Shade, codes([entry.corners, entry.shade]), shade.uniforms),
                (None, Some(test)) => (Step::Truth, codes([entry.measure, test_piece]), test.uniforms),
                (None, None) => return Ok((batches, vec![0; entries.len()])),
            };
            let next = batches.len() as u32;
            let batch = *known.entry((functions.clone(), uniforms)).or_insert(next);
            if batch == next {
                let bound = self.linker.compute(step, self.samples, &functions, stores.clone())?;
                batches.push(Dispatch { bound, batch, uniforms: [uniforms, 0, 0] });
            }
            numbers.push(batch);
        }
        Ok((batches, numbers))
    }

    fn shading(&mut self, batches: Vec<Dispatch>, dim: Option<Dispatch>) -> Result<Shading, GpuError> {
        let mut step = |name| self.dispatch(Step::Fragments(name), &[], 0);
        Ok(Shading { gather: step("gather")?, allot: step("allot")?, sort: step("sort")?, batches, dim })
    }

    /// For `N` samples, the dispatch that dims fragments, if there are layers, and the one that adds them up.
    fn blending<const N: usize>(
        &mut self,
        has_layers: bool,
    ) -> Result<(Option<Dispatch>, Dispatch), GpuError> {
        let picture = self.picture;
        let mut dimming = None;
        if has_layers {
            let dim = self.record("dim", &mut |_| blend::dim::<N>())?;
            let weigh = self.record("weigh", &mut |_| blend::weigh::<N>())?;
            dimming = Some(self.dispatch(Step::Dim, &[dim, weigh], 0)?);
        }

        let add_layer = self.record("add_layer", &mut |_| blend::add_layer::<N>(has_layers))?;
        let ground = self.linker.place(picture.backdrop.tables())?;
        let body = &mut |scratch: &mut _| picture::cover::<N>(picture, scratch);
        let cover = self.linker.record("cover", &ground, &|| "of the background".into(), body)?;
        let encode = self.record("encode", &mut |_| picture::encode(picture))?;
        let words = if picture.outputs.linear { 4 } else { 1 };
        Ok((dimming, self.dispatch(Step::Resolve, &[add_layer, cover, encode], words)?))
    }

    /// A function that runs no shader and reads no table.
    fn record(
        &mut self,
        name: &'static str,
        body: &mut dyn FnMut(&mut Scratch),
    ) -> Result<Function, GpuError> {
        self.linker.record(name, &[], &|| name.into(), body)
    }

    /// Writes the first word of each pixel from the depth buffer alone.
    fn of_depth(&mut self, body: &mut dyn FnMut(&mut Scratch)) -> Result<Dispatch, GpuError> {
        let measure = self.record("measure", body)?;
        self.dispatch(Step::Depth, &[measure], 1)
    }

    /// One that serves all draws, and writes so many words for each pixel.
    fn dispatch(&mut self, step: Step, functions: &[Function], words: usize) -> Result<Dispatch, GpuError> {
        let stores = Stores { skipped: 0, layers: (words > 0).then_some(words).into_iter().collect() };
        let bound =
            self.linker.compute(step, self.samples, &codes(functions.iter().copied().map(Some)), stores)?;
        let uniforms = [0, 1, 2].map(|index| functions.get(index).map_or(0, |function| function.uniforms));
        Ok(Dispatch { bound, batch: 0, uniforms })
    }
}

fn codes(functions: impl IntoIterator<Item = Option<Function>>) -> Vec<Code> {
    functions.into_iter().flatten().map(|function| function.code).collect()
}

fn has_faces(draw: &Draw, faces: Faces) -> bool {
    let is_unwrapped = draw.placement == Placement::Unwrapped;
    match faces {
        Faces::Both => is_unwrapped,
        Faces::Front => !is_unwrapped && draw.cull != Cull::Front,
        Faces::Back => !is_unwrapped && draw.cull != Cull::Back,
    }
}
