//! What embedders and rerankers take and return.

use crate::wire::is_default;
use crate::{Image, Range};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// How far the host asks a plugin to get ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Say whether all that is needed is at hand, loading nothing.
    Inspect,
    /// Become ready from what is at hand.
    Load,
    /// Download what is missing, then load.
    Fetch,
}

/// The answer to a [`Goal`]. The host asks again while there is `progress`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Status {
    /// An embedder that is ready must name its model.
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<Model>,
    #[serde(skip_serializing_if = "is_default")]
    pub progress: Option<Progress>,
    /// What a fallback loader can read on this machine, such as its languages.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<String>,
}

/// The model that an embedder runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Model {
    /// Change it whenever the vectors would change.
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub dimensions: usize,
    /// Whether the model takes pictures as well as text.
    #[serde(skip_serializing_if = "is_default")]
    pub images: bool,
}

/// A value of the setting `model` that a plugin knows by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct KnownModel {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub dimensions: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub images: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub bytes: u64,
}

/// Work towards a [`Goal`], in bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Progress {
    pub task: String,
    #[serde(skip_serializing_if = "is_default")]
    pub done: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub total: u64,
}

/// What a vector is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    #[default]
    Passage,
    Query,
}

/// A text or a picture to embed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The title and headings, to be read before each window.
    pub context: String,
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub image: Option<Image>,
}

/// A part of an input and its vector. Together the windows cover the text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    pub range: Range,
    /// The numbers must be finite, and not all zero.
    pub vector: Vec<f32>,
}

/// The search whose hits are to be reranked.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Search {
    pub query: String,
    /// The time of the search, in RFC 3339. A guest has no clock of its own.
    pub now: Option<String>,
}

/// A hit of the first ranking.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Candidate {
    #[serde(skip)]
    pub text: String,
    pub title: String,
    pub source: String,
    pub content_type: String,
    pub headings: Vec<String>,
    pub metadata: Map<String, Value>,
    /// When the document was last changed, in RFC 3339.
    pub modified: Option<String>,
    /// Its score so far, from 0 to 1.
    pub score: f64,
    /// The score from each reranker that this one needs. One that failed is absent.
    pub scores: BTreeMap<String, f64>,
}

/// A hit's new score.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// The score, from 0 to 1, that replaces the candidate's.
    pub value: f64,
    /// The named terms behind the value, which `--explain` shows.
    pub parts: BTreeMap<String, f64>,
}
