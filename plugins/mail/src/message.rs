//! A message of any format, and the documents that it gives.

use crate::misnamed;
use anole_sdk::{Code, Document, Error, Map, Part, Value};
use mail_parser::decoders::html::html_to_text;
use std::collections::HashMap;

/// The html loader keeps all of a file with this extension, and takes no title from it.
const HTML_BODY: &str = ".mail.html";
/// Bounds the people of one field, because metadata comes back with every hit.
const MAX_PEOPLE: usize = 200;

#[derive(Default)]
pub struct Message {
    pub subject: String,
    /// When the message was sent, in RFC 3339.
    pub date: Option<String>,
    pub from: Vec<Person>,
    pub to: Vec<Person>,
    pub cc: Vec<Person>,
    pub bcc: Vec<Person>,
    pub labels: Vec<String>,
    pub body: Body,
    pub attachments: Vec<Part>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Person {
    pub name: String,
    pub address: String,
}

#[derive(Default)]
pub enum Body {
    #[default]
    Empty,
    Text(String),
    /// An extension such as `.rtf`, and the bytes for its loader.
    Other(&'static str, Vec<u8>),
}

impl Body {
    /// Chooses among the alternatives. HTML has the tables and struck-out words that plain text
    /// loses, but it may be little more than a picture.
    pub fn choose(text: String, html: String) -> Self {
        let in_html = count_letters(&html_to_text(&html));
        if in_html > 0 && in_html * 2 >= count_letters(&text) {
            Self::Other(HTML_BODY, html.into_bytes())
        } else if text.trim().is_empty() {
            Self::Empty
        } else {
            Self::Text(text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', " "))
        }
    }
}

/// Counts letters and digits. It leaves out URLs, which plain text spells out and HTML hides.
fn count_letters(text: &str) -> usize {
    let words = text.split_whitespace().filter(|word| !word.contains("://"));
    words.flat_map(str::chars).filter(|c| c.is_alphanumeric()).count()
}

impl Message {
    /// Returns the body, and then a part for each attachment.
    pub fn into_documents(mut self) -> Vec<Document> {
        let metadata = self.metadata();
        let mut body = Document {
            title: one_line(&self.subject),
            content_type: "email".into(),
            date: self.date.clone(),
            metadata: metadata.clone(),
            warnings: self.warnings,
            ..Document::default()
        };
        match self.body {
            Body::Text(text) => body.text = text.trim_end().into(),
            Body::Other(extension, data) => {
                body.part = Some(Part { extension: extension.into(), data, ..Part::default() });
            }
            // A document without text is not stored, and so could not be found by its sender.
            Body::Empty if body.title.is_empty() => body.text = "(no subject)".into(),
            Body::Empty => body.text = body.title.clone(),
        }
        let attachments = self.attachments.into_iter().map(|part| {
            // An attached message has its own people, and must not inherit those that it lacks.
            let name = part.name.to_lowercase();
            let is_message = name.ends_with(".eml") || name.ends_with(".msg");
            let metadata = if is_message { Map::new() } else { metadata.clone() };
            Document { date: self.date.clone(), metadata, ..part.into() }
        });
        std::iter::once(body).chain(attachments).collect()
    }

    fn metadata(&mut self) -> Map<String, Value> {
        let mut metadata = Map::new();
        if !self.subject.trim().is_empty() {
            metadata.insert("subject".into(), one_line(&self.subject).into());
        }
        if !self.labels.is_empty() {
            metadata.insert("tags".into(), self.labels.clone().into());
        }
        let fields = [("from", &self.from), ("to", &self.to), ("cc", &self.cc), ("bcc", &self.bcc)];
        for (field, people) in fields {
            if people.len() > MAX_PEOPLE {
                let warning = format!("only the first {MAX_PEOPLE} people in \"{field}\" are kept");
                self.warnings.push(warning);
            }
            // Names and addresses are values of their own, so that a filter can ask for either.
            let first_people = people.iter().take(MAX_PEOPLE);
            let mut values: Vec<_> =
                first_people.flat_map(|person| [one_line(&person.name), one_line(&person.address)]).collect();
            values.retain(|value| !value.is_empty());
            values.dedup();
            if !values.is_empty() {
                metadata.insert(field.into(), values.into());
            }
        }
        metadata
    }
}

fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Returns the name for an attachment. If the given one has no extension, its media type or its content gives one.
pub fn attachment_name(given: &str, media_type: &str, data: &[u8]) -> String {
    // Some programs send the whole path that the file had on the sender's disk.
    let given = given.rsplit(['/', '\\']).next().unwrap_or_default().trim();
    let extension = match media_type.split_once('/').unwrap_or_default() {
        ("message", "rfc822") => ".eml",
        (_, "html") => ".html",
        (_, "csv") => ".csv",
        (_, "calendar") => ".ics",
        (_, "pdf") => ".pdf",
        (_, "zip") => ".zip",
        (_, "rtf") => ".rtf",
        (_, "jpeg") => ".jpg",
        (_, "png") => ".png",
        (_, "gif") => ".gif",
        (_, "tiff") => ".tiff",
        ("text", _) | ("message", "delivery-status" | "disposition-notification") => ".txt",
        _ => misnamed::extension_by_signature(data).unwrap_or_default(),
    };
    match given {
        "" => format!("attachment{extension}"),
        // A text such as "id_rsa" must keep its name, by which the host knows to skip it.
        _ if given.contains('.') || extension == ".txt" => given.into(),
        _ => format!("{given}{extension}"),
    }
}

/// Returns the name for an attached message that has none.
pub fn name_from_subject(subject: &str, extension: &str) -> String {
    let name: String = one_line(subject).replace(['/', '\\', '#'], "-").chars().take(80).collect();
    // A name that starts with a dot would count as hidden.
    let name = name.trim_matches(['.', ' ']);
    format!("{}{extension}", if name.is_empty() { "message" } else { name })
}

pub fn encrypted() -> Error {
    Error::new(Code::Encrypted, "the message is encrypted; save a decrypted copy of it")
}

/// Turns a second "a" into "a (2)", as the host does with the names of parts.
#[derive(Default)]
pub struct UniqueKeys(HashMap<String, usize>);

impl UniqueKeys {
    pub fn unique(&mut self, key: String) -> String {
        let uses = self.0.entry(key.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => key,
            number => self.unique(format!("{key} ({number})")),
        }
    }
}
