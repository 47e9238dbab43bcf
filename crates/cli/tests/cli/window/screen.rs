//! An X server of the test's own, and a viewer on it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use serde_json::Value;

/// Each wait takes a second or so on an idle machine. This only keeps a hang from lasting for ever.
const DEADLINE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < DEADLINE, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A child that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Screen {
    _server: Running,
    display: String,
    /// Where the server keeps its pixels.
    folder: tempfile::TempDir,
}

impl Screen {
    /// There is none without the tools, which under CI is a failure.
    pub fn start() -> Option<Self> {
        let has =
            |tool| env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(tool).is_file());
        if let Some(tool) = ["Xvfb", "xdotool"].into_iter().find(|&tool| !has(tool)) {
            assert!(env::var_os("CI").is_none(), "{tool} is not installed");
            // Unlike `eprintln!`, this is shown for a test that passes.
            let test = thread::current().name().unwrap_or_default().to_owned();
            io::stderr().write_all(format!("skipped {test}: {tool} is not installed\n").as_bytes()).unwrap();
            return None;
        }

        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset".split(' '));
        command.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(command.spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(Self { _server: server, display: format!(":{number}"), folder })
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output =
            Command::new("xdotool").args(words.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().into()
    }

    /// The colours of a rectangle, row after row.
    pub fn pixels(&self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Vec<[u8; 3]> {
        // An XWD file: a header of big-endian words, colours of 12 bytes each, and rows of BGRX.
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let rows = file[word(0) + 12 * word(19)..].chunks(word(12)).skip(top).take(height);
        rows.flat_map(|row| &row.as_chunks().0[left..left + width]).map(|&[b, g, r, _]| [r, g, b]).collect()
    }

    /// Starts a viewer, and gives its window the keyboard. With no window manager, it lies in the corner.
    pub fn open(&self, mut command: Command) -> Window<'_> {
        command.env("DISPLAY", &self.display).stdout(Stdio::piped());
        let mut process = Running(command.spawn().unwrap());
        let output = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));

        let mut id = String::new();
        wait_until("there is a window", || {
            assert!(process.0.try_wait().unwrap().is_none(), "the viewer has ended");
            id = self.xdotool("search --onlyvisible --name Rastrum$");
            !id.is_empty()
        });
        wait_until("it has the keyboard", || self.xdotool(&format!("windowfocus {id} getwindowfocus")) == id);
        Window { screen: self, process, lines, id }
    }
}

pub struct Window<'a> {
    screen: &'a Screen,
    process: Running,
    lines: Receiver<String>,
    pub id: String,
}

impl Window<'_> {
    pub fn title(&self) -> String {
        self.screen.xdotool(&format!("getwindowname {}", self.id))
    }

    /// The next line of standard output.
    #[track_caller]
    pub fn line(&self) -> String {
        self.lines.recv_timeout(DEADLINE).expect("the viewer prints a line")
    }

    /// The next event of a kind, under `--json`.
    #[track_caller]
    pub fn event(&self, kind: &str) -> Value {
        let start = Instant::now();
        loop {
            // An animation that plays never runs out of other events.
            assert!(start.elapsed() < DEADLINE, "waited in vain for the event {kind}");
            let event: Value = serde_json::from_str(&self.line()).unwrap();
            if event["event"] == kind {
                return event;
            }
            assert!(event["event"] != "failed", "{event}");
        }
    }

    /// How often each of its threads has been given the processor.
    pub fn wakings(&self) -> Vec<String> {
        let threads =
            fs::read_dir(Path::new("/proc").join(self.process.0.id().to_string()).join("task")).unwrap();
        let statuses = threads.flat_map(|thread| fs::read_to_string(thread.unwrap().path().join("status")));
        let counts = |status: String| status.lines().filter(|line| line.contains("ctxt_switches")).collect();
        statuses.map(counts).collect()
    }

    #[track_caller]
    pub fn quit(mut self) {
        self.screen.xdotool("key q");
        wait_until("the viewer ends", || self.process.0.try_wait().unwrap().is_some());
        assert!(self.process.0.wait().unwrap().success());
        // The next viewer's window is found by the same name.
        wait_until("its window is gone", || self.screen.xdotool("search --name Rastrum$").is_empty());
    }
}
