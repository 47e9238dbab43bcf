//! What the commands do with formats, and with robots.

use rastrum::io::Format;
use serde_json::json;

use super::*;

fn with_robot() -> Desk {
    let desk = Desk::new();
    desk.write("robots/arm.urdf", include_str!("../../../../fixtures/urdf/arm.urdf"));
    desk
}

#[test]
fn info_gives_the_unit_the_up_axis_and_the_free_joints() {
    let desk = with_robot();
    let info = desk.run("info robots/arm.urdf --json").json();
    assert_eq!([&info["format"], &info["unit"], &info["up"]], ["URDF", "m", "z"]);
    let joints = json!([
        {"name": "shoulder", "unit": "rad", "limits": [-2.0, 2.0]},
        {"name": "grip", "unit": "m", "limits": null},
    ]);
    assert_eq!(info["joints"], joints);

    desk.write("signs.dae", include_str!("../../../../fixtures/collada/signs.dae"));
    assert!(desk.run("info signs.dae").text().contains("up          z\nunit        in\n"));
}

#[test]
fn joints_pose_a_robot() {
    let desk = with_robot();
    let info = desk.run("info robots/arm.urdf --json --joints shoulder=-1.5707963267949,grip=1").json();
    assert!((info["bounds"]["min"][1].as_f64().unwrap() + 2.1).abs() < 1e-6);

    desk.run("render robots/arm.urdf --size 32 -o rest.png");
    desk.run("render robots/arm.urdf --size 32 -o turned.png --joints shoulder=1");
    assert_ne!(desk.picture("rest.png"), desk.picture("turned.png"));
    desk.fails(2, "render robots/arm.urdf --joints shoulder", "as in elbow=0.5");
    assert!(desk.command("info robots/arm.urdf --joints elbow=1").output().is_ok_and(|output| {
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("there is no joint \"elbow\"")
    }));
}

#[test]
fn a_batch_takes_the_formats_and_draws_a_robot_again_for_other_joints() {
    let desk = with_robot();
    desk.write("robots/house.OFF", include_str!("../../../../fixtures/off/house.off"));
    desk.write("robots/signs.dae", include_str!("../../../../fixtures/collada/signs.dae"));
    desk.run("batch robots --out-dir all --size 32");
    assert_eq!(desk.list("all"), ["arm.urdf.png", "house.OFF.png", "report.jsonl", "signs.dae.png"]);

    let rest = desk.picture("all/arm.urdf.png");
    desk.run("batch robots/arm.urdf --out-dir all --size 32 --joints shoulder=1");
    assert_ne!(desk.picture("all/arm.urdf.png"), rest);
}

#[test]
fn the_thumbnailer_takes_every_format() {
    let all: String =
        Format::ALL.iter().flat_map(|format| format.media_types()).map(|name| format!("{name};")).collect();
    assert!(include_str!("../../rastrum.thumbnailer").lines().any(|line| line == format!("MimeType={all}")));

    // Desktops know the others already.
    let declared = include_str!("../../rastrum-types.xml");
    let known = [Format::Gltf, Format::Obj, Format::Stl, Format::ThreeMf];
    for format in Format::ALL.iter().filter(|format| !known.contains(format)) {
        assert!(declared.contains(&format!("type=\"{}\"", format.media_types()[0])), "{format}");
        assert!(declared.contains(&format!("pattern=\"*.{}\"", format.extensions()[0])), "{format}");
    }
}
