//! Archives, whose members go back to the host as parts. The content tells their format.

mod tarball;
mod zipped;

use crate::charset;
use anole_sdk::{Code, Document, Error, File, Part, Result, Settings};
use encoding_rs::Encoding;
use std::io;

/// The host accepts no more members than this from one archive.
const MAX_MEMBERS: usize = 50_000;
/// The limit in bytes when the host gives none, as when the plugin is run by itself.
const DEFAULT_MAX_UNPACKED: u64 = 400 << 20;

/// A file in an archive.
struct Member {
    /// The name is raw bytes, because archives do not always say which encoding they use.
    name: Vec<u8>,
    content: Result<Vec<u8>>,
    /// The time of the last change, in RFC 3339.
    modified: Option<String>,
}

pub fn load(settings: &Settings, file: &File) -> Result<Vec<Document>> {
    if file.data.is_empty() {
        return Ok(Vec::new());
    }
    let max_unpacked = match settings.integer("max_unpacked") {
        0 => DEFAULT_MAX_UNPACKED,
        given => given as u64,
    };
    let members = if tarball::is_tarball(file.data) {
        tarball::read(file.data, max_unpacked)?
    } else {
        zipped::read(file.data, max_unpacked)?
    };
    let encoding = guess_encoding(&members);
    Ok(members.into_iter().map(|member| member.into_document(encoding)).collect())
}

/// Guesses from all the names that are not UTF-8 together, as one name is too short to tell.
fn guess_encoding(members: &[Member]) -> &'static Encoding {
    let names = members.iter().map(|member| member.name.as_slice());
    let legacy: Vec<_> = names.filter(|name| std::str::from_utf8(name).is_err()).take(1000).collect();
    charset::guess(&legacy.join(&b' '))
}

impl Member {
    fn into_document(self, encoding: &'static Encoding) -> Document {
        let name = match String::from_utf8(self.name) {
            Ok(name) => name,
            Err(error) => encoding.decode(error.as_bytes()).0.into_owned(),
        };
        let name = if name.trim_matches(['/', '\\', '.']).is_empty() { "unnamed".into() } else { name };
        let part = match self.content {
            Ok(data) => Part::new(name, data),
            Err(error) => Part { name, error: Some(error), ..Part::default() },
        };
        let mut document = Document::from(part);
        // The time goes into the metadata, and not into `date`, so that a date in the member's content wins.
        document.metadata.extend(self.modified.map(|time| ("modified".into(), time.into())));
        document
    }
}

fn too_large(max_unpacked: u64) -> Error {
    let limit = match max_unpacked >> 20 {
        0 => "more than the archives around it leave room for".into(),
        megabytes => format!("over {megabytes} MB, which is the limit for this archive"),
    };
    Error::new(Code::TooLarge, format!("too large: it unpacks to {limit}; unpack it yourself if you trust it"))
}

fn too_many() -> Error {
    let message = format!("too large: it has over {MAX_MEMBERS} members; unpack it or exclude it");
    Error::new(Code::TooLarge, message)
}

fn damaged(cause: impl Into<io::Error>) -> Error {
    let cause: String = cause.into().to_string().chars().take(100).collect();
    Error::new(Code::Damaged, format!("it is damaged or cut short ({cause})"))
}
