//! Puts back the blank line between a header and its text, which scripts that send mail often forget.
//! Without it, the library takes the text for more of the header, and drops it.

use std::collections::HashSet;

/// Returns the message with the blank lines that it lacks, or nothing if it has them all.
pub fn with_blank_lines(raw: &[u8], parsed: &mail_parser::Message) -> Option<Vec<u8>> {
    let boundaries = boundaries_of(parsed);
    let lines: Vec<_> = raw.split_inclusive(|&byte| byte == b'\n').collect();
    let is_boundary = |line: &&[u8]| line.starts_with(b"--") && boundaries.contains(line[2..].trim_ascii_end());
    let mut gaps = Vec::new();
    let mut part_start = 0;
    for part in lines.split(is_boundary) {
        let has_boundary_after = part_start + part.len() < lines.len();
        gaps.extend(missing_blank_line(part, has_boundary_after).map(|index| part_start + index));
        part_start += part.len() + 1;
    }
    if gaps.is_empty() {
        return None;
    }
    let mut repaired = Vec::with_capacity(raw.len() + gaps.len());
    for (index, line) in lines.iter().enumerate() {
        if gaps.binary_search(&index).is_ok() {
            repaired.push(b'\n');
        }
        repaired.extend_from_slice(line);
    }
    Some(repaired)
}

fn boundaries_of<'a>(parsed: &'a mail_parser::Message) -> HashSet<&'a [u8]> {
    // A header that has run on into the next part has several types.
    let fields = parsed.parts.iter().flat_map(|part| &part.headers);
    let types = fields.filter_map(|field| field.value.as_content_type());
    types.filter_map(|kind| kind.attribute("boundary")).map(str::as_bytes).collect()
}

/// Returns the index of the line of a part before which its header should have ended.
fn missing_blank_line(part: &[&[u8]], has_boundary_after: bool) -> Option<usize> {
    let length = part.iter().take_while(|line| !line.trim_ascii().is_empty()).count();
    let header = &part[..length];
    let Some(first_text) = header.iter().position(|line| !is_header_line(line)) else {
        let runs_into_boundary = length > 0 && length == part.len() && has_boundary_after;
        return runs_into_boundary.then_some(length);
    };
    // A field that was wrapped badly also leaves a stray line. It is no text if the header goes on after it,
    // and it would spoil a body in base64.
    let header_goes_on = header[first_text..].iter().any(|line| is_usual_field(line));
    let names_base64 = |line: &&[u8]| line.trim_ascii_end().to_ascii_lowercase().ends_with(b"base64");
    let is_base64 = header[..first_text].iter().any(names_base64);
    let has_body = part.get(length + 1).is_some_and(|line| !line.trim_ascii().is_empty());
    let is_stray = header_goes_on || is_base64 && has_body;
    (!is_stray).then_some(first_text)
}

/// Reports whether a line starts a field or continues one.
fn is_header_line(line: &[u8]) -> bool {
    let name = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
    line[0].is_ascii_whitespace() || name > 0 && line[name..].trim_ascii_start().starts_with(b":")
}

fn is_usual_field(line: &[u8]) -> bool {
    const STARTS: &[&str] = &["content-", "mime-version:", "from:", "to:", "cc:", "subject:", "date:", "message-id:"];
    let line = line.to_ascii_lowercase();
    STARTS.iter().any(|start| line.starts_with(start.as_bytes()))
}
