use std::io::{self, Cursor, Write};

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, DynamicImage, RgbaImage};
use rastrum_io::*;

const SIZE: [u32; 2] = [37, 21];

fn pattern() -> RgbaImage {
    RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        [7 * x, 12 * y, x * y, 255 - 6 * x].map(|value| value as u8).into()
    })
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    bytes
}

fn round_trip(format: OutputFormat, size: [u32; 2], rgba: &[u8]) -> DynamicImage {
    image::load_from_memory(&written(|out| write_picture(out, format, size, rgba))).unwrap()
}

#[test]
fn png_and_webp_keep_every_byte() {
    for format in [OutputFormat::Png, OutputFormat::WebP] {
        assert_eq!(round_trip(format, SIZE, &pattern()).into_rgba8(), pattern());
    }
    let values = [0, 1, 258, 40_000, 65_535, 7];
    let gray = image::load_from_memory(&written(|out| write_gray16_png(out, [3, 2], &values))).unwrap();
    assert_eq!(gray.as_luma16().unwrap().as_raw(), &values);
}

#[test]
fn jpeg_shows_white_through_transparency() {
    // Half of white's light is code 187.
    for (pixel, expected) in
        [([0, 0, 0, 0], [255; 3]), ([0, 0, 0, 128], [187; 3]), ([200, 90, 9, 255], [200, 90, 9])]
    {
        let decoded = round_trip(OutputFormat::Jpeg, [8, 8], &pixel.repeat(64)).into_rgb8()[(4, 4)].0;
        assert!(decoded.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{decoded:?}");
    }
}

#[test]
fn exr_is_linear_and_premultiplied() {
    let bytes = written(|out| write_linear_exr(out, [1, 2], &[8.0, 0.1, 0.0, 1.0, 0.25, 0.125, 1.0, 0.25]));
    let decoded = image::load_from_memory(&bytes).unwrap().into_rgba32f().into_raw();
    assert_eq!(decoded, [8.0, 0.1, 0.0, 1.0, 0.25, 0.125, 1.0, 0.25]);
    let widened = round_trip(OutputFormat::Exr, [1, 1], &[255, 128, 0, 51]).into_rgba32f().into_raw();
    assert!(widened.iter().zip([0.2, 0.2 * 0.21586, 0.0, 0.2]).all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn depth_is_one_exact_exr_channel() {
    use exr::prelude::{ReadChannels, ReadLayers, read};
    let depth = [0.0, 1e-7, 2.0, 123_456.79, 5.0, 6.0];
    let bytes = written(|out| write_depth_exr(out, [3, 2], &depth));
    let reader = read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().from_buffered(Cursor::new(bytes)).unwrap().layer_data;
    let [channel] = &layer.channel_data.list[..] else { panic!("more than one channel") };
    assert_eq!((channel.name.to_string(), layer.size.0), ("Z".into(), 3));
    assert!(channel.sample_data.values_as_f32().eq(depth));
}

#[test]
fn npy_has_an_aligned_header_and_little_endian_values() {
    let bytes = written(|out| write_npy(out, &[2, 1, 1], &[1_u32, 0x0403_0201]));
    let (header, data) = bytes.split_at(128);
    assert_eq!((&header[..10], header[127]), (&b"\x93NUMPY\x01\x00\x76\x00"[..], b'\n'));
    assert_eq!(header[10..].trim_ascii_end(), b"{'descr': '<u4', 'fortran_order': False, 'shape': (2,1,1,)}");
    assert_eq!(data, [1, 0, 0, 0, 1, 2, 3, 4]);
    assert!(write_npy(io::sink(), &[2, 2], &[0.0_f32; 3]).is_err());
}

#[test]
fn animations_keep_their_frames_and_their_pace() {
    // The dot moves, so a frame that is not cleared would leave a trail.
    let frames = [0, 1, 2]
        .map(|at| RgbaImage::from_fn(3, 1, |x, _| if x == at { [9, 99, 199, 255] } else { [0; 4] }.into()));
    for format in [OutputFormat::Gif, OutputFormat::Apng] {
        let bytes = Cursor::new(written(|out| {
            let mut animation = AnimationWriter::new(out, format, [3, 1], 3, 30.0)?;
            frames.iter().try_for_each(|frame| animation.write_frame(frame))?;
            assert!(animation.write_frame(&frames[0]).is_err());
            animation.finish()
        }));
        let decoded = match format {
            OutputFormat::Gif => GifDecoder::new(bytes).unwrap().into_frames(),
            _ => PngDecoder::new(bytes).unwrap().apng().unwrap().into_frames(),
        };
        let decoded = decoded.collect_frames().unwrap();
        assert!(decoded.iter().map(|frame| frame.buffer()).eq(&frames));
        let seconds: f64 =
            decoded.iter().map(|frame| std::time::Duration::from(frame.delay()).as_secs_f64()).sum();
        assert!((seconds - 0.1).abs() < 1e-4);
        assert!(AnimationWriter::new(io::sink(), format, [1, 1], 2, 30.0).unwrap().finish().is_err());
        assert!(AnimationWriter::new(io::sink(), format, [1, 1], 2, f64::NAN).is_err());
    }
}

#[test]
fn a_gif_of_many_colours_is_transparent_only_where_the_picture_is() {
    let picture = RgbaImage::from_fn(200, 200, |x, y| {
        [x as u8, y as u8, 0, if (x, y) == (9, 9) { 99 } else { 199 }].into()
    });
    let decoded = round_trip(OutputFormat::Gif, [200, 200], &picture).into_rgba8();
    for (read, written) in decoded.pixels().zip(picture.pixels()) {
        assert_eq!(read[3], if written[3] < 128 { 0 } else { 255 });
        assert!(read[3] == 0 || (0..3).all(|channel| read[channel].abs_diff(written[channel]) < 32));
    }
}

#[test]
fn every_format_reports_bad_sizes_and_a_full_disk() {
    for &format in OutputFormat::PICTURES {
        for (size, bytes) in [([0, 0], 0), ([2, 2], 15), ([u32::MAX; 2], 4)] {
            let error = write_picture(io::sink(), format, size, &vec![0; bytes]).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::InvalidInput);
        }
        let noise: Vec<_> =
            (0..1_u32 << 17).map(|at| (at.wrapping_mul(at).wrapping_mul(0x9e37_79b9) >> 24) as u8).collect();
        let length = written(|out| write_picture(out, format, [256, 128], &noise)).len();
        for room in [0, length / 2, length - 1] {
            let error = write_picture(&mut vec![0; room][..], format, [256, 128], &noise).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::WriteZero, "{format:?}, {room} of {length}");
        }
    }
}

#[test]
fn the_extension_picks_the_format() {
    let format = |name| OutputFormat::from_path(name, OutputFormat::PICTURES);
    assert_eq!(
        ["a.b.JPEG", "a.WebP", "-"].map(|name| format(name).unwrap()),
        [OutputFormat::Jpeg, OutputFormat::WebP, OutputFormat::Png]
    );
    assert!(format("picture").is_err());
    insta::assert_snapshot!(
        format("a.npy").unwrap_err(),
        @"cannot write a.npy: the name must end in one of .png, .jpg, .webp, .exr, .gif, .apng"
    );
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.png");
    std::fs::write(&old, "old").unwrap();
    for path in [&old, &folder.path().join("new.png"), &folder.path().join("missing/new.png")] {
        let error = save(path, |file| file.write_all(&[0; 100_000]).and(Err(io::Error::other("stopped"))));
        assert_eq!(&error.unwrap_err().path, path);
    }
    assert_eq!((folder.path().read_dir().unwrap().count(), std::fs::read(&old).unwrap()), (1, b"old".into()));
    save_picture(&old, SIZE, &pattern()).unwrap();
    assert_eq!(image::open(old).unwrap().into_rgba8(), pattern());
}

#[cfg(unix)]
#[test]
fn files_get_normal_permissions_and_links_and_pipes_stay_what_they_are() {
    use std::fs;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [plain, target, link, pipe] =
        ["plain", "target", "link", "pipe"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    symlink("target", &link).unwrap();
    save(&link, |file| file.write_all(b"first")).unwrap();
    assert_eq!(mode(&target), mode(&plain));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    save(&link, |file| file.write_all(b"second")).unwrap();
    assert_eq!(
        (mode(&target), fs::read(&target).unwrap(), link.is_symlink()),
        (0o640, b"second".into(), true)
    );

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let received = std::thread::scope(|scope| {
        scope.spawn(|| save_picture(&pipe, SIZE, &pattern()).unwrap());
        fs::read(&pipe).unwrap()
    });
    assert_eq!(image::load_from_memory(&received).unwrap().into_rgba8(), pattern());
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
}
