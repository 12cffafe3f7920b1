//! What transformers and expanders return.

use crate::wire::{is_default, serialize_number};
use crate::Range;
use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// What a transformer does to a document. The default does nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Change {
    /// The edits must be in order and must not overlap. The host moves blocks and marks along, so
    /// citations stay exact. It replaces the same words in the title, headings, links and metadata.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Vec<Edit>,
    /// Replacements in the title, headings, links and metadata, for words that are not in the text.
    #[serde(skip_serializing_if = "is_default")]
    pub replace: BTreeMap<String, String>,
    /// Entries to add to the document's metadata. A null removes its key.
    #[serde(skip_serializing_if = "is_default")]
    pub metadata: Map<String, Value>,
    /// Leaves the whole document out.
    #[serde(skip_serializing_if = "is_default")]
    pub drop: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
}

/// Puts a text in the place of a range of the document's text. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Edit {
    #[serde(flatten)]
    pub range: Range,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

impl Edit {
    pub fn new(range: Range, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

/// A whole query that asks the same in other words.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Alternative {
    pub query: String,
    /// Scales the scores of its hits. It is above 0 and at most 1, the weight of the user's query.
    #[serde(serialize_with = "serialize_number")]
    pub weight: f64,
}

impl Alternative {
    pub fn new(query: impl Into<String>, weight: f64) -> Self {
        Self { query: query.into(), weight }
    }
}
