//! Tests of how a file is read as text.

use anole_sdk::{File, Result, LEGACY_TEXT};

fn text(data: &[u8]) -> Result<String> {
    File { name: "notes.txt", data }.text()
}

#[test]
fn line_ends_are_unified_and_the_byte_order_mark_is_dropped() {
    assert_eq!(text(b"\xef\xbb\xbfa\r\nb\rc\n").unwrap(), "a\nb\nc\n");
}

#[test]
fn the_host_is_asked_to_convert_legacy_text_but_not_utf16() {
    assert_eq!(text(b"caf\xe9").unwrap_err().looks_like, LEGACY_TEXT);
    assert_eq!(text(b"\xff\xfeh\0i\0").unwrap_err().looks_like, "");
}
