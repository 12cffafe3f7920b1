//! The shapes that results have in a reply, where spans stand for their texts and bytes.

use crate::wire::{is_default, number, Reply, Span};
use crate::{Alternative, Document, Error, Range, Request, Result, Score, Web, Window};
use serde::Serialize;
use serde_json::{Map, Value};

/// An item of a reply, or the whole of one.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Outcome<T> {
    Done(T),
    Failed { error: Error },
    Waiting { fetch: Vec<Request> },
}

impl<T> From<Result<T>> for Outcome<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(|error| Self::Failed { error }, Self::Done)
    }
}

impl<T> Outcome<T> {
    /// Returns a source's outcome. If the source is waiting for a URL, its result is discarded.
    pub fn of_source(web: &Web, result: Result<T>) -> Self {
        let fetch = web.wanted();
        if fetch.is_empty() {
            return result.into();
        }
        Self::Waiting { fetch }
    }
}

#[derive(Serialize)]
struct Items<T> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<Outcome<T>>,
}

/// Encodes the outcomes of a batch. `send` gives a result its shape, and moves its bytes to the payload.
pub(crate) fn batch<T, Sent: Serialize>(
    outcomes: impl IntoIterator<Item = impl Into<Outcome<T>>>,
    send: impl Fn(T, &mut Reply) -> Result<Sent>,
) -> Result<Vec<u8>> {
    let mut reply = Reply::default();
    let mut items = Vec::new();
    for outcome in outcomes {
        items.push(match outcome.into() {
            Outcome::Done(result) => send(result, &mut reply).into(),
            Outcome::Failed { error } => Outcome::Failed { error },
            Outcome::Waiting { fetch } => Outcome::Waiting { fetch },
        });
    }
    reply.message(&Items { items })
}

#[derive(Serialize)]
pub(crate) struct Loaded {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    documents: Vec<SentDocument>,
}

#[derive(Serialize)]
struct SentDocument {
    #[serde(flatten)]
    fields: Document,
    text: Span,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<SentImage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<SentPart>,
}

#[derive(Serialize)]
struct SentImage {
    media_type: String,
    data: Span,
}

#[derive(Serialize)]
struct SentPart {
    #[serde(skip_serializing_if = "is_default")]
    name: String,
    #[serde(skip_serializing_if = "is_default")]
    extension: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
    data: Span,
}

pub(crate) fn documents(documents: Vec<Document>, reply: &mut Reply) -> Result<Loaded> {
    let documents = documents.into_iter().map(|fields| document(fields, reply)).collect();
    Ok(Loaded { documents })
}

fn document(mut fields: Document, reply: &mut Reply) -> SentDocument {
    let text = reply.put(std::mem::take(&mut fields.text).into_bytes());
    let image = fields
        .image
        .take()
        .map(|image| SentImage { media_type: image.media_type, data: reply.put(image.data) });
    let part = fields.part.take().map(|part| SentPart {
        name: part.name,
        extension: part.extension,
        error: part.error,
        data: reply.put(part.data),
    });
    SentDocument { fields, text, image, part }
}

#[derive(Serialize)]
pub(crate) struct Chunked {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chunks: Vec<Range>,
}

#[derive(Serialize)]
pub(crate) struct Embedded {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    windows: Vec<SentWindow>,
}

#[derive(Serialize)]
struct SentWindow {
    #[serde(flatten)]
    range: Range,
    vector: Span,
}

pub(crate) fn windows(windows: Vec<Window>, reply: &mut Reply) -> Result<Embedded> {
    let send = |window: Window| {
        let vector = reply.put(window.vector.iter().flat_map(|x| x.to_le_bytes()).collect());
        SentWindow { range: window.range, vector }
    };
    Ok(Embedded { windows: windows.into_iter().map(send).collect() })
}

#[derive(Serialize)]
pub(crate) struct Scored {
    score: Value,
    #[serde(skip_serializing_if = "Map::is_empty")]
    parts: Map<String, Value>,
}

pub(crate) fn score(score: Score, _: &mut Reply) -> Result<Scored> {
    let mut parts = Map::new();
    for (name, part) in score.parts {
        parts.insert(name, number(part)?);
    }
    Ok(Scored { score: number(score.value)?, parts })
}

#[derive(Serialize)]
pub(crate) struct Captioned {
    pub text: Span,
}

#[derive(Serialize)]
pub(crate) struct Content {
    pub data: Span,
}

#[derive(Serialize)]
pub(crate) struct Expanded {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Alternative>,
}
