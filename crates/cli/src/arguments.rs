//! The commands and what they take.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use rastrum::job::{Conversion, Destinations, DeviceKind, Options};

use crate::flags::{Flagged, ModelFlags, Typed, value};

/// Renders 3D models on the CPU, with the same bytes on every machine
#[derive(Parser)]
#[command(name = "rastrum", version, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The number of threads, which changes no byte of the output; one for each core, if not given
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

// Only the command that is run builds its flags.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Renders a built-in scene to demo.png, or to the outputs that are named
    Demo(Job),
    /// Writes one labelled comparison picture for each technique
    Gallery {
        /// The folder for the pictures
        dir: PathBuf,
    },
    /// Renders a model to <stem>.render.png, or to the outputs that are named
    Render {
        #[arg(help = format!("A {} file, or - for standard input", rastrum::io::Format::listed()))]
        model: PathBuf,
        #[command(flatten)]
        job: Job,
    },
    /// Shows models in a window, or in the terminal if there is no display
    ///
    /// Dragging turns the model, and q closes the window. s saves the picture and prints the render command
    /// that gives the same one. The window lists the other keys.
    View(Viewing),
    /// Renders many files and folders, and resumes where an earlier run stopped
    ///
    /// chair.glb becomes DIR/chair.glb.png, and with --depth depth.npy, DIR/chair.glb.depth.npy.
    /// DIR/report.jsonl gets one row for each model.
    Batch {
        /// Models, and folders to search for them
        #[arg(required = true)]
        inputs: Vec<PathBuf>,
        /// The folder for the outputs and the report
        #[arg(long, value_name = "DIR")]
        out_dir: PathBuf,
        #[command(flatten)]
        job: Job,
    },
    /// Lists a model's counts, bounds, unit, materials, cameras, animations, joints and warnings
    Info {
        /// A model, or - for standard input
        model: PathBuf,
        /// Prints JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        options: ModelFlags,
    },
    /// Compares two pictures or folders; exits with 0 if they agree, 1 if not, 2 if it cannot tell
    Compare(Comparing),
    /// Times each frame, from its camera to the picture in memory
    Bench {
        /// A model, or - for standard input
        model: PathBuf,
        /// Prints JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        job: Job,
    },
    /// Converts an environment between the latitude-longitude, sphere and cube layouts
    Environment {
        /// One image, or a skybox's right, left, top, bottom, front and back
        #[arg(required = true)]
        inputs: Vec<PathBuf>,
        /// The picture to write. Only .exr keeps light that is brighter than white
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        conversion: Flagged<Conversion>,
    },
    /// Prints the script that completes rastrum's arguments in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    /// The one that it is asked to draw on.
    pub fn device(&self) -> Option<DeviceKind> {
        match self {
            Self::Demo(job)
            | Self::Render { job, .. }
            | Self::Batch { job, .. }
            | Self::Bench { job, .. } => job.options.0.device,
            Self::View(request) => request.options.options.device,
            _ => None,
        }
    }
}

#[derive(Args)]
pub struct Job {
    #[command(flatten)]
    pub destinations: Flagged<Destinations>,
    #[command(flatten)]
    pub options: Flagged<Options>,
}

#[derive(Args)]
pub struct Viewing {
    /// Models, folders to search for them, or - for standard input; the demo, if there are none
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    /// What s saves to; <stem>.view.png, if not given. A name that is taken gets a number
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Prints the pictures in the terminal, even if there is a display
    #[arg(long)]
    pub terminal: bool,
    /// Prints one line of JSON for each thing that happens in the window
    #[arg(long, conflicts_with = "terminal")]
    pub json: bool,
    #[command(flatten)]
    pub options: Typed,
}

#[derive(Args)]
pub struct Comparing {
    /// A picture, or a folder of them
    pub first: PathBuf,
    /// The same
    pub second: PathBuf,
    /// Writes a picture of the differences; for folders, a folder with one for each pair that disagrees
    #[arg(long, value_name = "PATH")]
    pub difference: Option<PathBuf>,
    /// Prints one line of JSON for each pair
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
#[command(next_help_heading = "Tolerance")]
pub struct Limits {
    /// The difference in a channel, out of 255, that a pixel may have without counting
    #[arg(long, value_name = "STEPS", value_parser = value::<f32>, allow_hyphen_values = true)]
    pub max_difference: Option<f32>,
    /// How many pixels may differ (by more than --max-difference)
    #[arg(long, value_name = "N", value_parser = value::<u32>, allow_hyphen_values = true)]
    pub max_pixels: Option<u32>,
    /// The least peak signal-to-noise ratio
    #[arg(long, value_name = "DECIBELS", value_parser = value::<f64>, allow_hyphen_values = true)]
    pub min_psnr: Option<f64>,
    /// The least structural similarity, where 1 is the same
    #[arg(long, value_name = "SCORE", value_parser = value::<f64>, allow_hyphen_values = true)]
    pub min_ssim: Option<f64>,
}
