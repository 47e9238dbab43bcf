//! Messages are one plain line of bounded length.

use rastrum_io::printable;

#[test]
fn controls_of_every_kind_are_escaped() {
    assert_eq!(
        printable("é\n\u{7f}\u{85}\u{9b}\u{61c}\u{200e}\u{200f}\u{2028}\u{202e}\u{2066}木"),
        r"é\n\u{7f}\u{85}\u{9b}\u{61c}\u{200e}\u{200f}\u{2028}\u{202e}\u{2066}木"
    );
}

#[test]
fn long_text_keeps_its_start_and_its_end() {
    assert_eq!(printable("木".repeat(1000)), "木".repeat(1000));
    for filler in ["x", "木", "\u{202e}"] {
        let message = printable(format_args!("a.glb: {}: no such file", filler.repeat(100_000)));
        assert!((900..=1000).contains(&message.chars().count()), "{message}");
        assert!(message.starts_with("a.glb: ") && message.ends_with(": no such file"), "{message}");
        assert_eq!(printable(&message), message);
    }
}
