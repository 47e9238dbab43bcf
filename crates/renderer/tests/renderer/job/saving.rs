//! A frame's own way to a file.

use rastrum::{Error, Frame, Layer, io};

use super::{frame, wall};

#[test]
fn depth_keeps_its_values_in_arrays_and_exr() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    let full = frame(&wall(9.0), "size=3x2 eye=0,0,2.5 fov=10");
    let bare = Frame { size: full.size, depth: full.depth.clone(), ..Frame::default() };

    let mut array = Vec::new();
    let mut exr = Vec::new();
    io::write_npy(&mut array, &[2, 3], &[2.5_f32; 6]).unwrap();
    io::write_depth_exr(&mut exr, [3, 2], &[2.5; 6]).unwrap();

    full.save(folder.path().join("full.npy")).unwrap();
    bare.save(folder.path().join("bare.exr")).unwrap();
    full.save_layer(Layer::Depth, folder.path().join("layer.exr")).unwrap();
    assert_eq!([read("full.npy"), read("bare.exr"), read("layer.exr")], [array, exr.clone(), exr.clone()]);

    full.save(folder.path().join("colour.exr")).unwrap();
    assert_eq!(io::load_image(folder.path().join("colour.exr")).unwrap().into_rgba32f()[(1, 1)][3], 1.0);
    assert!(matches!(bare.save_layer(Layer::Ids, folder.path().join("a.npy")), Err(Error::NotRendered(_))));
    assert!(matches!(bare.save(folder.path().join("a.png")), Err(Error::NotRendered("colour"))));
}
