//! The body and the attachments among the parts of a MIME message.

use crate::message::{self, Body, Message};
use crate::{charset, misnamed};
use anole_sdk::{Code, Error, Part};
use encoding_rs::Encoding;
use mail_parser::decoders::{charsets::map::charset_decoder, html::text_to_html};
use mail_parser::parsers::MessageStream;
use mail_parser::{MessagePart, MimeHeaders, PartType};
use std::borrow::Cow;
use std::collections::HashSet;

pub fn read(parsed: &mail_parser::Message, message: &mut Message) {
    if is_cut_short(parsed) {
        message.warnings.push("the message is cut short or damaged, so some of it may be missing".into());
    }
    let part_at = |&index: &u32| &parsed.parts[index as usize];
    // The library also lists the pictures that stand between the texts.
    let texts =
        |indexes: &[u32]| -> Vec<u32> { indexes.iter().copied().filter(|index| part_at(index).is_text()).collect() };
    let mut plain = texts(&parsed.text_body);
    let rich = texts(&parsed.html_body);
    if plain.is_empty() && rich.is_empty() {
        // The library takes a damaged body for an attachment.
        plain.extend(parsed.attachments.iter().find(|index| could_be_body(part_at(index))));
    }
    let in_body: HashSet<_> = plain.iter().chain(&rich).collect();

    let mut text = String::new();
    for part in plain.iter().map(part_at).filter(|part| !is_html(part)) {
        text += &text_of(parsed, part, &mut message.warnings);
        text += "\n\n";
    }
    let mut html = String::new();
    let with_html = [&rich, &plain].into_iter().find(|body| body.iter().map(part_at).any(is_html));
    for part in with_html.into_iter().flatten().map(part_at) {
        let content = text_of(parsed, part, &mut message.warnings);
        html += &if is_html(part) { content } else { text_to_html(&content) };
    }
    message.body = Body::choose(text, html);

    let attached = parsed.attachments.iter().filter(|index| !in_body.contains(index));
    let attached = attached.map(part_at).filter(|part| !subtype(part).ends_with("-signature"));
    message.attachments = attached.map(|part| attachment(parsed, part)).collect();
}

fn is_cut_short(parsed: &mail_parser::Message) -> bool {
    let Some(boundary) = parsed.content_type().and_then(|kind| kind.attribute("boundary")) else {
        return parsed.root_part().is_encoding_problem;
    };
    let end = format!("--{boundary}--");
    !parsed.raw_message.windows(end.len()).rev().any(|window| window == end.as_bytes())
}

fn subtype<'a>(part: &'a MessagePart) -> &'a str {
    part.content_type().and_then(|kind| kind.subtype()).unwrap_or("plain")
}

fn is_html(part: &MessagePart) -> bool {
    subtype(part) == "html"
}

fn could_be_body(part: &MessagePart) -> bool {
    let is_multipart = part.content_type().is_some_and(|kind| kind.ctype() == "multipart");
    let is_prose = is_multipart || matches!(subtype(part), "plain" | "html");
    is_prose && part.is_text() && part.attachment_name().is_none()
}

fn attribute<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

pub fn declared_encoding(part: &MessagePart) -> Option<&'static Encoding> {
    let label = attribute(part, "charset").filter(|label| !label.eq_ignore_ascii_case("us-ascii"));
    Encoding::for_label_no_replacement(label?.as_bytes())
}

/// Returns a part as it was before its transfer encoding. The library's own text will not do, as it
/// has lost the bytes that were not in the declared character set.
fn bytes_of<'a>(parsed: &'a mail_parser::Message, part: &'a MessagePart) -> Option<Cow<'a, [u8]>> {
    if let PartType::Binary(bytes) | PartType::InlineBinary(bytes) = &part.body {
        return Some(bytes.as_ref().into());
    }
    let raw = parsed.raw_message.get(part.offset_body as usize..part.offset_end as usize)?;
    let transfer = part.content_transfer_encoding().unwrap_or_default().to_lowercase();
    let (end, bytes) = match transfer.as_str() {
        "base64" => MessageStream::new(raw).decode_base64_mime(b""),
        "quoted-printable" => MessageStream::new(raw).decode_quoted_printable_mime(b""),
        _ => return Some(raw.into()),
    };
    (end != usize::MAX).then_some(bytes)
}

fn text_of(parsed: &mail_parser::Message, part: &MessagePart, warnings: &mut Vec<String>) -> String {
    let bytes = bytes_of(parsed, part).unwrap_or(part.contents().into());
    let declared = declared_encoding(part);
    // Browsers have dropped UTF-7, which mail still has.
    let label = attribute(part, "charset").unwrap_or_default();
    let text = match charset_decoder(label.as_bytes()) {
        Some(decode) if declared.is_none() && bytes.is_ascii() => decode(&bytes),
        _ => charset::decode(&bytes, declared, warnings),
    };
    // `delsp=yes` says that a space at the end of a line was only put there to break a word.
    if attribute(part, "delsp").is_some_and(|value| value.eq_ignore_ascii_case("yes")) {
        return text.replace(" \r\n", "").replace(" \n", "");
    }
    text
}

fn attachment(parsed: &mail_parser::Message, part: &MessagePart) -> Part {
    let name = name_of(part);
    let Some(bytes) = bytes_of(parsed, part) else {
        let error = Error::new(Code::Damaged, "the attachment is damaged or cut short");
        return Part { name, error: Some(error), ..Part::default() };
    };
    // Only the message knows the character set of an attached text.
    let is_text = part.content_type().is_some_and(|kind| kind.ctype() == "text");
    match declared_encoding(part) {
        Some(encoding) if is_text => Part::new(name, to_utf8(&bytes, encoding)),
        _ => Part::new(name, bytes),
    }
}

/// Leaves bytes as they are if the encoding does not fit them, for their own loader to judge.
fn to_utf8(bytes: &[u8], encoding: &'static Encoding) -> Vec<u8> {
    let is_utf8 = !bytes.is_ascii() && std::str::from_utf8(bytes).is_ok();
    let (text, _, has_errors) = encoding.decode(bytes);
    if is_utf8 || has_errors || misnamed::has_signature(bytes) {
        return bytes.into();
    }
    text.as_bytes().into()
}

fn name_of(part: &MessagePart) -> String {
    if let Some(attached) = part.message() {
        let name = part.attachment_name().or(attached.subject()).unwrap_or_default();
        return message::name_from_subject(name.trim_end_matches(".eml"), ".eml");
    }
    let kind = part.content_type().map_or("text", |kind| kind.ctype());
    let media_type = format!("{kind}/{}", subtype(part));
    message::attachment_name(part.attachment_name().unwrap_or_default(), &media_type, part.contents())
}
