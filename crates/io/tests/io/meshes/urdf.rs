use std::f64::consts::FRAC_PI_2;
use std::fs;

use tempfile::TempDir;

use super::*;

const ARM: &str = "urdf/arm.urdf";
const TRIANGLE: &str = "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

fn pose(joints: &[(&str, f64)]) -> Pose {
    Pose {
        joints: joints.iter().map(|&(name, position)| (name.into(), position)).collect(),
        ..Pose::default()
    }
}

#[test]
fn links_show_their_visuals_in_their_materials() {
    let loaded = fixture(ARM);
    let expected = [
        [[-0.5, -0.5, -0.1], [0.5, 0.5, 0.1]],
        [[0.0, -0.1, 0.9], [2.0, 0.1, 1.1]],
        [[1.9, -0.1, 0.9], [2.1, 0.1, 1.1]],
        [[1.9, -0.35, 0.9], [2.1, -0.15, 1.1]],
    ];
    assert_eq!(boxes(&loaded, &Pose::default()), expected);
    assert_eq!(names(&loaded), ["base", "arm", "left", "right"]);
    assert_eq!(
        [0, 1].map(|part| codes(&parts(&loaded)[part].material)),
        [[255, 153, 0, 255], [0, 0, 255, 128]]
    );
    assert_eq!((loaded.model.up, loaded.model.unit), (Axis::Z, Some(1.0)));
}

#[test]
fn a_robot_without_visuals_shows_what_it_collides_with() {
    let loaded = read(ARM, fixture_text(ARM).replace("visual>", "unseen>"));
    assert_eq!(boxes(&loaded, &Pose::default()), [[[-4.5; 3], [4.5; 3]]]);
    assert_eq!(loaded.warnings, ["the robot has no visuals, so its collision shapes are drawn"]);
}

#[test]
fn joints_move_all_that_hangs_from_them() {
    let boxes = boxes(&fixture(ARM), &pose(&[("shoulder", FRAC_PI_2), ("grip", 0.5)]));
    assert_eq!(boxes[1], [[-0.1, 0.0, 0.9], [0.1, 2.0, 1.1]]);
    assert_eq!(boxes[2], [[-0.6, 1.9, 0.9], [-0.4, 2.1, 1.1]]);
    assert_eq!(boxes[3], [[0.65, 1.9, 0.9], [0.85, 2.1, 1.1]]);
}

#[test]
fn a_chain_of_mimics_follows_its_first_joint() {
    let text = changed(
        ARM,
        "<origin xyz=\"2 0 0\" rpy",
        "<mimic joint=\"shoulder\" multiplier=\"2\" offset=\"1\"/><origin rpy",
    );
    let mimic = read("a.urdf", text).model.joints[2].mimic.unwrap();
    assert_eq!((mimic.leader, mimic.multiplier, mimic.offset), (0, -2.0, -1.25));
}

#[test]
fn only_free_joints_take_positions() {
    let refusal =
        |name, position| fixture(ARM).model.pose(&pose(&[(name, position)])).unwrap_err().to_string();
    assert!(refusal("elbow", 1.0).starts_with("there is no joint \"elbow\"; the model has 0 \"shoulder\""));
    assert!(refusal("follower", 1.0).contains("mimics \"grip\""));
    assert!(refusal("grip", f64::NAN).contains("must be finite"));
}

#[test]
fn errors_name_the_cause() {
    for (old, new, cause) in [
        ("<parent link=\"base\"/>", "<parent link=\"left\"/>", "hangs from itself: the joints form a cycle"),
        ("<child link=\"right\"/>", "<child link=\"left\"/>", "link \"left\" is the child of two joints"),
        ("<child link=\"arm\"/>", "<child link=\"leg\"/>", "line 17: there is no link \"leg\""),
        ("<limit", "<mimic joint=\"shoulder\"/><limit", "joint \"shoulder\" mimics joints in a cycle"),
        ("<link name=\"left\">", "<link name=\"base\">", "there are two links named \"base\""),
        ("radius=\"0.5\"", "radius=\"${r}\"", "line 5: this is a xacro template"),
        ("xyz=\"1 0 0\"", "xyz=\"$(optenv PLACE 1 0 0)\"", "line 10: this is a xacro template"),
        ("<robot ", "<!DOCTYPE a [<!ENTITY b \"c\">]><robot ", "it declares XML entities"),
        ("</robot>", "<xacro:include filename=\"a\"/></robot>", "this is a xacro template"),
    ] {
        let error = error("a.urdf", changed(ARM, old, new));
        assert!(error.contains(cause), "{error}");
    }
}

/// A folder that holds the package "bot", in `ws/bot`.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write("ws/bot/package.xml", "<package format=\"2\"><name> bot </name></package>");
        workspace.write("ws/bot/meshes/part.off", TRIANGLE);
        workspace
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Loads a green robot of one mesh from a folder of the package.
    fn load(&self, folder: &str, mesh: &str, asset_root: Option<&str>) -> Result<Loaded, String> {
        let file = format!("ws/bot/{folder}/robot.urdf");
        let material = r#"<material name="green"><color rgba="0 1 0 1"/></material>"#;
        let visual =
            format!(r#"<geometry><mesh filename="{mesh}" scale="100 100 100"/></geometry>{material}"#);
        self.write(&file, format!(r#"<robot><link name="a"><visual>{visual}</visual></link></robot>"#));
        let options = LoadOptions {
            asset_root: asset_root.map(|root| self.0.path().join(root)),
            ..LoadOptions::default()
        };
        rastrum_io::load(self.0.path().join(file), &options).map_err(|error| error.cause.to_string())
    }
}

#[test]
fn a_robot_reads_meshes_from_its_own_package_up_to_two_levels_up() {
    let workspace = Workspace::new();
    for folder in [".", "urdf", "urdf/arms"] {
        let loaded = workspace.load(folder, "package://bot/meshes/part.off", None).unwrap();
        assert_eq!((areas(&loaded), codes(&material(&loaded))), (vec![5000.0], [0, 255, 0, 255]));
        assert!(loaded.files_read.iter().any(|file| file.ends_with("meshes/part.off")));
    }
    for name in
        ["package:///bot/meshes/part.off", "$(find bot)/meshes/part.off", " model://bot/meshes/part.off "]
    {
        assert_eq!(areas(&workspace.load("urdf", name, None).unwrap()), [5000.0], "{name}");
    }
    let too_deep = workspace.load("urdf/arms/old", "package://bot/meshes/part.off", None).unwrap_err();
    assert!(
        too_deep.contains("no package.xml within two folders above the robot is that of \"bot\""),
        "{too_deep}"
    );
}

#[test]
fn a_robot_reads_nothing_else() {
    let workspace = Workspace::new();
    workspace.write("ws/other/secret.off", TRIANGLE);
    workspace.write("ws/bot/notes.txt", TRIANGLE);
    let mut names = vec![
        "package://other/meshes/part.off",
        "package://other/secret.off",
        "package://bot/../other/secret.off",
        "package://bot/notes.txt",
        "../meshes/part.off",
        "robot.urdf",
    ];
    #[cfg(unix)]
    for (target, link, name) in [
        ("../other/secret.off", "ws/bot/out.off", "package://bot/out.off"),
        ("notes.txt", "ws/bot/notes.off", "package://bot/notes.off"),
    ] {
        std::os::unix::fs::symlink(target, workspace.0.path().join(link)).unwrap();
        names.push(name);
    }
    for name in names {
        assert!(
            workspace.load("urdf", name, None).unwrap_err().starts_with(&format!("cannot read \"{name}\""))
        );
    }
    assert!(workspace.load("urdf", "package://other/secret.off", Some("ws")).is_ok());
}

#[test]
fn a_collada_mesh_keeps_its_materials_and_is_scaled_but_not_turned() {
    let workspace = Workspace::new();
    workspace.write(
        "ws/bot/meshes/visual/signs.dae",
        changed("collada/signs.dae", "Z_UP", "Y_UP").replace("quad.png", "../../skins/quad.png"),
    );
    workspace.write("ws/bot/skins/quad.png", fs::read(fixture_path("collada/quad.png")).unwrap());
    let loaded = workspace.load("urdf", "package://bot/meshes/visual/signs.dae", None).unwrap();
    assert_eq!(boxes(&loaded, &Pose::default())[0], [[0.0; 3], [10.16, 10.16, 0.0]]);
    assert_eq!(codes(&material(&loaded)), [255, 153, 0, 255]);
    assert!(parts(&loaded)[2].material.base_color.map.is_some(), "{:?}", loaded.warnings);
}

#[test]
fn an_obj_mesh_finds_its_library_beside_it() {
    let workspace = Workspace::new();
    workspace.write("ws/bot/meshes/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3");
    workspace.write("ws/bot/meshes/a.mtl", "newmtl m\nKd 0 0 1");
    assert_eq!(
        codes(&material(&workspace.load("urdf", "package://bot/meshes/a.obj", None).unwrap())),
        [0, 0, 255, 255]
    );
}
