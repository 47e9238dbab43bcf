//! `--device gpu`.

use std::io::Write;

use rastrum::Gpu;
use rastrum::gpu::GpuError;

use crate::Desk;

#[test]
fn a_series_on_the_gpu_is_like_one_on_the_processor() {
    let opened = Gpu::open();
    if matches!(opened, Err(GpuError::NoAdapter)) && std::env::var_os("CI").is_none() {
        _ = writeln!(std::io::stderr(), "skipped the test of --device gpu: {}", GpuError::NoAdapter);
        return;
    }
    let desk = Desk::new();
    let series = "models/arm.gltf --size 96 --frames 3";
    let opened = opened.unwrap();
    for (device, warnings) in [("cpu", 0), ("gpu", usize::from(opened.is_software()))] {
        let said = desk.run(&format!("render {series} -o {device}/r.png --device {device}")).stderr;
        assert_eq!(said.matches("is no graphics card").count(), warnings, "{said}");
    }
    assert_eq!(desk.list("gpu"), ["r_0000.png", "r_0001.png", "r_0002.png", "transforms.json"]);
    desk.run("compare cpu gpu --min-psnr 36");
    assert_eq!(desk.run(&format!("bench {series} --device gpu --json")).json()["device"], opened.name());
}

#[test]
fn without_an_adapter_nothing_is_drawn() {
    let desk = Desk::new();
    let mut command = desk.command("render models/quad.gltf --device gpu -o quad.png");
    let output = command.env("WGPU_BACKEND", "noop").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("no GPU was found"));
    assert_eq!(desk.list("."), ["models"]);
}
