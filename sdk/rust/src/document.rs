//! What a loader takes and returns.

use crate::wire::is_default;
use crate::{Code, Error, Result, LEGACY_TEXT};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A loader's input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File<'a> {
    /// A hint to the format. Keep it out of the text and the title.
    pub name: &'a str,
    pub data: &'a [u8],
}

impl File<'_> {
    /// Returns the file as UTF-8 with `\n` line ends and no byte order mark.
    ///
    /// For text in a legacy encoding, such as windows-1252, the error asks the host to convert the
    /// file and to call the loader again. Pass it on with `?`.
    pub fn text(&self) -> Result<String> {
        let Ok(text) = std::str::from_utf8(self.data) else {
            let error = Error::new(Code::Unsupported, "the file is not UTF-8; convert it");
            // UTF-16 and binary files have zero bytes, and the host's conversion would garble them.
            let is_legacy = !self.data.contains(&0);
            return Err(if is_legacy { error.looks_like(LEGACY_TEXT) } else { error });
        };
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

/// What a loader makes, a transformer changes and a chunker cuts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    /// The file's name. The host sets it for transformers and chunkers.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Tells apart the documents of one file. It should survive edits.
    #[serde(skip_serializing_if = "is_default")]
    pub key: String,
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// The type of content, such as `image` or `pdf`. Empty means `text`.
    #[serde(skip_serializing_if = "is_default")]
    pub content_type: String,
    /// The text to search and to quote, with `\n` line ends.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub image: Option<Image>,
    /// Makes the document a file within the file, for the host to load. The `title`, `date` and
    /// `metadata` then go to the documents that the part gives, unless those have their own.
    #[serde(skip)]
    pub part: Option<Part>,
    /// The date that the content gives itself, in RFC 3339: `2025-03-01T12:00:00Z`.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
    /// Any JSON values. The key `tags` must hold a list of strings.
    #[serde(skip_serializing_if = "is_default")]
    pub metadata: Map<String, Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: Vec<Block>,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<Mark>,
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<Link>,
    /// The symbols of source code, in order of `start`, an enclosing one first.
    #[serde(skip_serializing_if = "is_default")]
    pub definitions: Vec<Definition>,
    /// Sentences that tell the user what was lost or guessed.
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
    /// Counts the pages that were not read, or read with doubt. A fallback loader may do better.
    #[serde(skip_serializing_if = "is_default")]
    pub incomplete_pages: usize,
}

/// Bytes that a loader hands back to the host: an attachment, a member of an archive, or a conversion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Its path within the file, such as `notes/a.md`. It chooses the loader, and is cited after
    /// the file's name. A conversion of the whole file has none.
    pub name: String,
    /// Chooses the loader in place of the name, as `.md` does.
    pub extension: String,
    pub data: Vec<u8>,
    /// Says why there are no bytes. The part then fails alone.
    pub error: Option<Error>,
}

impl Part {
    pub fn new(name: impl Into<String>, data: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), data: data.into(), ..Self::default() }
    }
}

impl From<Part> for Document {
    fn from(part: Part) -> Self {
        Self { part: Some(part), ..Self::default() }
    }
}

/// An encoded picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub media_type: String,
    pub data: Vec<u8>,
}

/// Byte offsets into a text, on character boundaries.
pub type Range = std::ops::Range<usize>;

/// A stretch of the text that is not plain prose. Blocks are in order and do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Block {
    /// `heading`, `code`, `table` or `record`.
    pub kind: String,
    pub start: usize,
    pub end: usize,
    /// A heading's depth, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub level: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// Where a table's header ends. The host repeats the header with chunks that begin further down.
    #[serde(skip_serializing_if = "is_default")]
    pub header_end: usize,
}

/// A named symbol of source code. Its range has its comments, decorators and attributes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Definition {
    /// The plain name: `Commit`, and not `Tx.Commit`.
    pub name: String,
    /// Such as `function`, `method`, `class` or `constant`.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: String,
    /// The enclosing names that the definitions around it do not give, outermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Vec<String>,
    pub start: usize,
    pub end: usize,
    /// The offset of the name.
    pub name_at: usize,
    /// Marks a declaration of something that is defined elsewhere, such as a prototype.
    #[serde(skip_serializing_if = "is_default")]
    pub secondary: bool,
}

/// Says where in the file the text from the offset `at` comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    pub at: usize,
    /// The line in the file, from 1. Like `row`, it goes up by one at every `\n` after the mark.
    #[serde(skip_serializing_if = "is_default")]
    pub line: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub page: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub row: usize,
    /// The name of a sheet, a chapter or a moment of a recording.
    #[serde(skip_serializing_if = "is_default")]
    pub part: String,
    /// Keeps `line` and `row` from going up, for many lines of text that come from one line of the file.
    #[serde(skip_serializing_if = "is_default")]
    pub fixed: bool,
}

/// A reference from a document to something else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    /// `url`, `wiki` or `image`.
    pub kind: String,
    pub target: String,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}
