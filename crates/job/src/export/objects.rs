//! The masks of a frame's objects, as JSON with the keys and the run lengths of COCO.

use std::io::{self, Write};

use rastrum_pipeline::Frame;
use rastrum_raster::ObjectMask;
use serde_json::json;

/// One object to a line.
pub fn write_objects(out: &mut dyn Write, frame: &Frame) -> io::Result<()> {
    let [width, height] = frame.size.map(|side| side as usize);
    write!(out, "[")?;
    for (index, mask) in frame.objects.iter().enumerate() {
        let object = json!({
            "id": mask.id,
            "bbox": mask.full.coco_box(),
            "area": mask.full.pixels,
            "visible_bbox": mask.visible.coco_box(),
            "visible_area": mask.visible.pixels,
            "visible_share": mask.visible_share(),
            "segmentation": { "size": [height, width], "counts": run_lengths(mask, width, height) },
        });
        write!(out, "{}\n  {object}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]")
}

/// The lengths of the runs outside and inside the mask, in turn, down one column after the other.
fn run_lengths(mask: &ObjectMask, width: usize, height: usize) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut end = 0;
    for [x, y] in mask.pixels() {
        let place = x * height + y;
        match lengths.last_mut() {
            Some(inside) if place == end => *inside += 1,
            _ => lengths.extend([place - end, 1]),
        }
        end = place + 1;
    }
    lengths.extend(Some(width * height - end).filter(|&outside| outside > 0));
    lengths
}
