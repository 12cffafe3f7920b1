//! Mailboxes in the mbox format. Each message goes back to the host as a part, so it fails alone.

use crate::message::UniqueKeys;
use crate::{mime, misnamed};
use anole_sdk::{Document, File, Part, Result, Settings};
use mail_parser::MessageParser;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Matches from the start of a message: "From ", then nothing, a dash, or a sender and a time, and
/// then a header field. Not every program escapes a body's lines that start with "From ", and
/// the library's own reader of mailboxes would cut a message in two at each of those.
pub const SEPARATOR: &str = r"From (-[^\n]*|[^\n]*\d:\d\d[^\n]*|\S*\s?)\n[!-9;-~]+:";

/// Thunderbird's flag on a message that was deleted, and stays until the mailbox is compacted.
const EXPUNGED: u16 = 0x0008;

pub fn load(_: &Settings, file: &File) -> Result<Vec<Document>> {
    let converted = mime::with_line_feeds(file.data);
    let data = without_padding(converted.as_deref().unwrap_or(file.data));
    // Thunderbird keeps its indexes and filters in the same folders as its mailboxes.
    let is_index = [".msf", ".dat"].iter().any(|extension| file.name.ends_with(extension));
    if data.is_empty() || is_index {
        return Ok(Vec::new());
    }
    if !is_mailbox(data) {
        return Err(misnamed::refuse(data, "a mailbox"));
    }
    let mut starts: Vec<_> = message_starts(data).collect();
    starts.push(data.len());
    let mut keys = UniqueKeys::default();
    let mut documents = Vec::new();
    for bounds in starts.windows(2) {
        let data = unescape(&data[bounds[0]..bounds[1]]);
        let headers = MessageParser::new().parse_headers(&data).unwrap_or_default();
        if is_deleted(&headers) {
            continue;
        }
        let key = keys.unique(key_of(&headers, &data));
        let part = Part { extension: ".eml".into(), data, ..Part::default() };
        documents.push(Document { key, ..part.into() });
    }
    Ok(documents)
}

fn without_padding(data: &[u8]) -> &[u8] {
    data.strip_prefix(b"\xef\xbb\xbf").unwrap_or(data).trim_ascii_start()
}

pub fn is_mailbox(data: &[u8]) -> bool {
    starts_message(without_padding(data))
}

pub fn has_one_message(data: &[u8]) -> bool {
    starts_message(data) && message_starts(data).nth(1).is_none()
}

fn starts_message(data: &[u8]) -> bool {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("^{SEPARATOR}")).expect("the pattern is valid"));
    // The pattern sees only this many bytes, which is ample for a separator and the name of a field.
    const LONGEST: usize = 2048;
    data.starts_with(b"From ") && PATTERN.is_match(&String::from_utf8_lossy(&data[..data.len().min(LONGEST)]))
}

fn message_starts(data: &[u8]) -> impl Iterator<Item = usize> + '_ {
    let line_starts = memchr::memmem::find_iter(data, b"\nFrom ").map(|at| at + 1);
    std::iter::once(0).chain(line_starts).filter(|&at| starts_message(&data[at..]))
}

/// Returns one message without its separator, and with ">From " as "From " again.
fn unescape(entry: &[u8]) -> Vec<u8> {
    let mut message = Vec::with_capacity(entry.len());
    for line in entry.split_inclusive(|&byte| byte == b'\n').skip(1) {
        let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
        let is_escaped = quotes > 0 && line[quotes..].starts_with(b"From ");
        message.extend_from_slice(if is_escaped { &line[1..] } else { line });
    }
    message
}

fn is_deleted(headers: &mail_parser::Message) -> bool {
    let status = headers.header("X-Mozilla-Status").and_then(|value| value.as_text());
    let flags = status.and_then(|status| u16::from_str_radix(status.trim(), 16).ok());
    flags.is_some_and(|flags| flags & EXPUNGED != 0)
}

/// Returns a key such as "2025-03-31-9f2c41d07a". It depends on nothing that changes when other
/// messages come and go, or when this one is marked as read.
fn key_of(headers: &mail_parser::Message, data: &[u8]) -> String {
    let mut hash = sha1_smol::Sha1::new();
    let sender = headers.from().and_then(|from| from.first()?.address());
    for field in [headers.message_id(), sender, headers.subject()] {
        hash.update(field.unwrap_or_default().as_bytes());
        hash.update(b"\n");
    }
    if headers.message_id().is_none() {
        let last_field = headers.parts.first().and_then(|part| part.headers.last());
        let body_start = last_field.map_or(0, |field| field.offset_end as usize);
        hash.update(data.get(body_start..).unwrap_or_default().trim_ascii());
    }
    let digits = &hash.digest().to_string()[..10];
    match headers.date().filter(|date| mime::is_valid_date(date)) {
        Some(date) => format!("{:04}-{:02}-{:02}-{digits}", date.year, date.month, date.day),
        None => digits.into(),
    }
}
