//! The library's messages name options as flags here, and leave the user's own text alone.

use super::Desk;

#[test]
fn errors_and_help_spell_options_as_flags() {
    let desk = Desk::new();
    desk.write("max_memory", desk.read("models/still-life.glb"));
    let message = desk.exits(1, "render max_memory --size 4096 --max-memory 8M").stderr;
    assert!(message.starts_with("error: max_memory: drawing it needs"), "{message}");
    assert!(message.ends_with("; --max-memory raises the limit\n"), "{message}");

    desk.fails(2, "demo --line-width line_width", "--line-width cannot be \"line_width\"");
    desk.fails(2, "compare a.png b.png --min-ssim 2", "--min-ssim must be at most 1");
    assert!(desk.run("render --help").text().contains("It needs --axes"));
}

#[test]
fn so_does_a_batchs_report() {
    let desk = Desk::new();
    desk.write("in/a.obj", "mtllib ../asset_root.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.run("batch in --out-dir out --size 8");
    let warnings = desk.json("out/report.jsonl")["warnings"].to_string();
    assert!(
        warnings.contains("../asset_root.mtl") && warnings.contains("; --asset-root names"),
        "{warnings}"
    );

    desk.exits(1, "batch in --out-dir out --size 4096 --max-memory 8M");
    let error = desk.json("out/report.jsonl")["error"].to_string();
    assert!(error.contains("; --max-memory raises"), "{error}");
}
