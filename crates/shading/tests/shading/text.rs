//! Small pictures as text, for snapshots.

/// The picture of the square from −1 to 1, with +y up, in as many columns as look square.
/// 0 to 1 shows as `.` and the digits 1 to 9, anything brighter as `#`, and no value as a space.
pub fn picture(rows: usize, mut value: impl FnMut(f64, f64) -> Option<f32>) -> String {
    let center = |index: usize, count: usize| (2 * index + 1) as f64 / count as f64 - 1.0;
    let mut text = String::new();
    for row in 0..rows {
        text.push('|');
        for column in 0..2 * rows {
            text.push(match value(center(column, 2 * rows), -center(row, rows)) {
                Some(value) => char::from(b".123456789#"[((value * 10.0).round() as usize).min(10)]),
                None => ' ',
            });
        }
        text.push_str("|\n");
    }
    text
}

/// Pictures of one height beside each other, under their names.
pub fn side_by_side(pictures: &[(impl ToString, String)]) -> String {
    let mut rows = vec![String::new(); pictures[0].1.lines().count() + 1];
    for (name, picture) in pictures {
        let width = picture.find('\n').unwrap();
        let name = name.to_string();
        for (row, line) in rows.iter_mut().zip([name.as_str()].into_iter().chain(picture.lines())) {
            *row += &format!("{line:width$} ");
        }
    }
    rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
}
