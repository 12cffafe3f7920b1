//! Messages as they travel on the Internet: `.eml`, and Apple Mail's `.emlx`.

mod content;
mod repair;

use crate::message::{self, Message, Person};
use crate::{charset, mailbox, misnamed};
use anole_sdk::{Code, Document, Error, Result};
use encoding_rs::Encoding;
use mail_parser::{Address, DateTime, MessageParser, MimeHeaders};

const WRAPPED: &str = "the message is wrapped in an S/MIME signature; save an unsigned copy of it";

pub fn read(data: &[u8]) -> Result<Vec<Document>> {
    if let Some((encoding, length)) = Encoding::for_bom(data) {
        let (text, _) = encoding.decode_without_bom_handling(&data[length..]);
        return read(text.trim_start_matches('\u{feff}').as_bytes());
    }
    if let Some(data) = with_line_feeds(data) {
        return read(&data);
    }
    if data.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let raw = without_envelope(data);
    let parsed = is_message(raw).then(|| MessageParser::new().parse(raw)).flatten();
    let parsed = parsed.ok_or_else(|| misnamed::refuse(data, "an e-mail message"))?;
    let repaired = repair::with_blank_lines(raw, &parsed);
    let parsed = repaired.as_ref().and_then(|raw| MessageParser::new().parse(raw)).unwrap_or(parsed);
    check_readable(&parsed)?;
    let mut message = read_headers(&parsed);
    content::read(&parsed, &mut message);
    Ok(message.into_documents())
}

/// Converts a file whose lines all end in a carriage return, as classic Mac OS saved them.
pub fn with_line_feeds(data: &[u8]) -> Option<Vec<u8>> {
    let is_classic = !data.trim_ascii_end().contains(&b'\n') && data.contains(&b'\r');
    is_classic.then(|| data.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect())
}

/// Reports whether data starts with the header of a message.
pub fn is_message(data: &[u8]) -> bool {
    const USUAL: &[&str] = &["From", "To", "Subject", "Message-ID", "Received", "Content-Type"];
    let name = data.split(|&byte| byte == b':').next().unwrap_or_default();
    if name.len() == data.len() || !name.iter().all(u8::is_ascii_graphic) {
        return false;
    }
    let parsed = MessageParser::new().parse_headers(data);
    parsed.is_some_and(|parsed| USUAL.iter().any(|name| parsed.header(*name).is_some()))
}

/// Takes off what a mail program has put around a single message.
fn without_envelope(data: &[u8]) -> &[u8] {
    let data = data.trim_ascii_start();
    let first_line = data.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let rest = &data[first_line.len()..];
    if mailbox::has_one_message(data) {
        return rest;
    }
    // Apple Mail writes the message's length before it, and its flags after it.
    match String::from_utf8_lossy(first_line).trim().parse::<usize>() {
        Ok(length) => &rest[..length.min(rest.len())],
        Err(_) => data,
    }
}

fn check_readable(parsed: &mail_parser::Message) -> Result<()> {
    let text = parsed.text_part(0).and_then(|part| part.text_contents()).unwrap_or_default();
    if text.trim_start().starts_with("-----BEGIN PGP MESSAGE-----") {
        return Err(message::encrypted());
    }
    let Some(kind) = parsed.content_type() else { return Ok(()) };
    match (kind.ctype(), kind.subtype().unwrap_or_default()) {
        ("multipart", "encrypted") => Err(message::encrypted()),
        ("application", "pkcs7-mime" | "x-pkcs7-mime") => match kind.attribute("smime-type") {
            Some("signed-data") => Err(Error::new(Code::Unsupported, WRAPPED)),
            _ => Err(message::encrypted()),
        },
        _ => Ok(()),
    }
}

/// Returns a message with all that its header says.
pub fn read_headers(parsed: &mail_parser::Message) -> Message {
    let mut message = read_fields(parsed);
    let header = parsed.raw_message.get(..parsed.root_part().offset_body as usize).unwrap_or_default();
    if std::str::from_utf8(header).is_ok() {
        return message;
    }
    // Old programs wrote names and subjects in the body's character set, without saying so.
    let declared = parsed.parts.iter().find_map(content::declared_encoding);
    let header = charset::decode(header, declared, &mut message.warnings);
    let Some(decoded) = MessageParser::new().parse_headers(&header) else { return message };
    let decoded = read_fields(&decoded);
    // A field that has named its own character set is right already, and would now be decoded twice.
    let has_loss = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
    if has_loss(&message.subject) {
        message.subject = decoded.subject;
    }
    let people = [&mut message.from, &mut message.to, &mut message.cc, &mut message.bcc];
    for (field, again) in people.into_iter().zip([decoded.from, decoded.to, decoded.cc, decoded.bcc]) {
        if field.iter().any(|person| has_loss(&person.name)) {
            *field = again;
        }
    }
    message
}

fn read_fields(parsed: &mail_parser::Message) -> Message {
    let received = parsed.received().and_then(|received| received.date);
    let date = parsed.date().copied().into_iter().chain(received).find(is_valid_date);
    Message {
        subject: parsed.subject().unwrap_or_default().into(),
        date: date.map(|date| date.to_rfc3339()),
        from: people(parsed.from().or(parsed.sender())),
        to: people(parsed.all_to()),
        cc: people(parsed.all_cc()),
        bcc: people(parsed.all_bcc()),
        labels: labels(parsed),
        ..Message::default()
    }
}

/// Reports whether a date exists. The library lets 31 February pass, and the host would refuse the message for it.
pub fn is_valid_date(date: &DateTime) -> bool {
    date.is_valid() && DateTime::from_timestamp(date.to_timestamp_local()).day == date.day
}

fn people<'a>(fields: impl IntoIterator<Item = &'a Address<'a>>) -> Vec<Person> {
    let person = |entry: &mail_parser::Addr| Person {
        name: entry.name().unwrap_or_default().into(),
        address: entry.address().unwrap_or_default().into(),
    };
    fields.into_iter().flat_map(Address::iter).map(person).collect()
}

/// Returns the labels that Google Takeout has written.
fn labels(parsed: &mail_parser::Message) -> Vec<String> {
    let values = parsed.header_as("X-Gmail-Labels", mail_parser::HeaderForm::Text);
    let labels = values.iter().filter_map(|value| value.as_text()).flat_map(|all| all.split(','));
    labels.map(|label| label.trim().to_string()).filter(|label| !label.is_empty()).collect()
}
