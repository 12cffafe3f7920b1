//! Tells what a file is when it is not what its name says.

use crate::{mailbox, mime, outlook};
use anole_sdk::{Code, Error};

/// First bytes, what they stand for, and the extension whose loader reads that.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"%PDF-", "a PDF", ".pdf"),
    (b"PK\x03\x04", "a ZIP archive", ".zip"),
    (b"\x1f\x8b", "compressed with gzip", ".tgz"),
    (b"II*\0", "a TIFF picture", ".tif"),
    (b"MM\0*", "a TIFF picture", ".tif"),
    (b"{\\rtf", "Rich Text Format", ".rtf"),
    (b"\x89PNG", "a PNG picture", ".png"),
    (b"\xff\xd8\xff", "a JPEG picture", ".jpg"),
    (b"Rar!\x1a", "a RAR archive", ".rar"),
    (b"7z\xbc\xaf", "a 7-Zip archive", ".7z"),
    (b"\xfd7zXZ", "compressed with xz", ".xz"),
    (b"BZh", "compressed with bzip2", ".bz2"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard", ".zst"),
    (b"!BDN", "an Outlook data file", ".pst"),
];
const OFFICE: (&str, &str) = ("in a format of Office 2003", ".doc");
const TAR_SIGNATURE_AT: usize = 257;

/// Returns the error for a file that is not the `expected` thing, such as "a mailbox".
pub fn refuse(data: &[u8], expected: &str) -> Error {
    match identify(data) {
        Some((what, extension)) => wrong_format(what, extension, expected),
        None => {
            let message = format!("the file is not {expected}, or its start is damaged");
            Error::new(Code::Damaged, message)
        }
    }
}

/// Returns the error by which the host tries the loader for another extension.
pub fn wrong_format(what: &str, extension: &str, expected: &str) -> Error {
    let message = format!("the file is {what}, not {expected}; give it its true extension");
    Error::new(Code::Unsupported, message).looks_like(extension)
}

/// Reports whether data starts as a known format that is not plain text.
pub fn has_signature(data: &[u8]) -> bool {
    extension_by_signature(data).is_some()
}

/// Returns the extension for a known format that is not plain text.
pub fn extension_by_signature(data: &[u8]) -> Option<&'static str> {
    by_signature(data).map(|(_, extension)| extension)
}

fn by_signature(data: &[u8]) -> Option<(&'static str, &'static str)> {
    if data.starts_with(outlook::SIGNATURE) {
        return Some(if outlook::is_message(data) { ("an Outlook message", ".msg") } else { OFFICE });
    }
    if data.get(TAR_SIGNATURE_AT..).is_some_and(|rest| rest.starts_with(b"ustar")) && data.contains(&0) {
        return Some(("a tar archive", ".tar"));
    }
    let known = SIGNATURES.iter().find(|(signature, ..)| data.starts_with(signature));
    known.map(|&(_, what, extension)| (what, extension))
}

fn identify(data: &[u8]) -> Option<(&'static str, &'static str)> {
    if let Some(known) = by_signature(data) {
        return Some(known);
    }
    let start = data[..data.len().min(4096)].trim_ascii_start().to_ascii_lowercase();
    if mailbox::is_mailbox(data) {
        Some(("a mailbox", ".mbox"))
    } else if mime::is_message(data) {
        Some(("an e-mail message", ".eml"))
    } else if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") {
        Some(("a web page", ".html"))
    } else if start.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace()) {
        Some(("text", ".txt"))
    } else {
        None
    }
}
