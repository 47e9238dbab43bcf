//! `rastrum compare`.

use super::Desk;

fn paint(desk: &Desk, name: &str, width: u32, first_alpha: u8) {
    let mut pixels = vec![[90, 120, 30, 255]; width as usize * 8];
    pixels[0][3] = first_alpha;
    desk.write(name, "");
    rastrum::io::save_picture(desk.path(name), [width, 8], pixels.as_flattened()).unwrap();
}

#[test]
fn pictures_must_be_the_same_unless_a_tolerance_is_given() {
    let desk = Desk::new();
    for (name, width, alpha) in
        [("a.png", 8, 255), ("a.webp", 8, 255), ("b.png", 8, 253), ("wide.png", 9, 255)]
    {
        paint(&desk, name, width, alpha);
    }
    assert_eq!(desk.run("compare a.png a.webp").text(), "identical\n");
    let found = desk.exits(1, "compare a.png b.png --json --difference d.png").json();
    assert!(found["agrees"] == false && found["differing_pixels"] == 1 && found["max_difference"] == 2.0);
    assert_eq!(desk.picture("d.png").pixels().filter(|pixel| pixel[0] == 255).count(), 1);
    desk.run("compare a.png b.png --max-difference 2");
    desk.run("compare a.png b.png --min-ssim 0.9 --min-psnr 60");
    desk.exits(1, "compare a.png b.png --min-ssim 1");
    assert!(desk.exits(1, "compare a.png wide.png").text().contains("8x8 and 9x8"));
    desk.fails(2, "compare a.png gone.png", "gone.png");
    desk.fails(2, "compare a.png models", "folder");
    desk.fails(2, "compare a.png b.png --difference b.png", "would replace");
}

#[test]
fn folders_are_compared_name_by_name() {
    let desk = Desk::new();
    for name in ["old/a.png", "old/deep/b.png", "new/a.png", "new/deep/b.png"] {
        paint(&desk, name, 8, 255);
    }
    desk.run("compare old new");
    paint(&desk, "new/deep/b.png", 8, 0);
    for _ in 0..2 {
        assert_eq!(desk.exits(1, "compare old new --difference new/changes").text().lines().count(), 2);
        assert_eq!(desk.list("new/changes/deep"), ["b.png.difference.png"]);
    }
    assert!(desk.exits(1, "compare old new --max-pixels 1").text().contains("missing from old"));
    desk.write("old/a.png", "no picture");
    desk.fails(2, "compare old new", "old/a.png");
    desk.write("void/notes.txt", "");
    desk.fails(2, "compare void void", "no pictures");
}
