//! Messages: a line of JSON, then a payload that the JSON points into.

use crate::{Code, Document, Error, Goal, Image, Purpose, Response, Result, Search, Settings, Web};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

/// A start and an end offset into the payload.
pub(crate) type Span = [usize; 2];

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn failed(message: impl Into<String>) -> Error {
    Error::new(Code::Failed, message)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Header {
    pub plugin: String,
    pub settings: Settings,
    pub kind: String,
    pub goal: Option<Goal>,
    pub purpose: Purpose,
    pub search: Search,
    pub items: Vec<Value>,
}

pub(crate) struct Request<'a> {
    pub header: Header,
    payload: &'a [u8],
}

impl<'a> Request<'a> {
    pub fn open(message: &'a [u8]) -> Result<Self> {
        let end = message.iter().position(|&b| b == b'\n');
        let end = end.ok_or_else(|| failed("the request has no newline after its header"))?;
        let mut header = serde_json::from_slice(&message[..end])?;
        drop_nulls(&mut header);
        Ok(Self { header: serde_json::from_value(header)?, payload: &message[end + 1..] })
    }

    /// Decodes each item's plain fields, and lets `fill` add those in the payload.
    pub fn items<T: DeserializeOwned>(
        &self,
        fill: impl Fn(&mut T, &Value) -> Result<()>,
    ) -> Result<Vec<T>> {
        let decode = |json| {
            let mut item = T::deserialize(json)?;
            fill(&mut item, json).map(|()| item)
        };
        self.header.items.iter().map(decode).collect()
    }

    pub fn bytes(&self, span: &Value) -> Result<&'a [u8]> {
        let [start, end] = Option::<Span>::deserialize(span)?.unwrap_or_default();
        let bytes = self.payload.get(start..end);
        bytes.ok_or_else(|| failed(format!("the span {span} is outside the payload")))
    }

    pub fn text(&self, item: &Value) -> Result<String> {
        Ok(std::str::from_utf8(self.bytes(&item["text"])?)?.into())
    }

    pub fn documents(&self) -> Result<Vec<Document>> {
        self.items(|document: &mut Document, json| {
            document.text = self.text(json)?;
            Ok(())
        })
    }

    /// Returns the responses that come with an item of a source.
    pub fn web(&self, item: &Value) -> Result<Web> {
        let mut fetched = Vec::new();
        for json in item["fetched"].as_array().into_iter().flatten() {
            let body = self.bytes(&json["body"])?.into();
            fetched.push(Response { body, ..Response::deserialize(json)? });
        }
        Ok(Web::new(fetched))
    }

    pub fn image(&self, image: &Value) -> Result<Image> {
        Ok(Image {
            media_type: image["media_type"].as_str().unwrap_or_default().into(),
            data: self.bytes(&image["data"])?.into(),
        })
    }
}

/// In the contract a null is the same as no field. In a user's metadata it is a value.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => fields.retain(|name, value| {
            if name != "metadata" {
                drop_nulls(value);
            }
            !value.is_null()
        }),
        _ => {}
    }
}

/// Gathers the payload of a reply. It keeps the pieces apart until the end, so that each is copied once.
#[derive(Default)]
pub(crate) struct Reply {
    pieces: Vec<Vec<u8>>,
    size: usize,
}

impl Reply {
    pub fn put(&mut self, bytes: Vec<u8>) -> Span {
        let start = self.size;
        self.size += bytes.len();
        self.pieces.push(bytes);
        [start, self.size]
    }

    pub fn message(self, header: &impl Serialize) -> Result<Vec<u8>> {
        let mut message = serde_json::to_vec(header)?;
        message.push(b'\n');
        message.reserve_exact(self.size);
        for piece in self.pieces {
            message.extend_from_slice(&piece);
        }
        Ok(message)
    }
}

/// Writes a whole number without a fraction, as Go does.
pub(crate) fn number(value: f64) -> Result<Value> {
    if !value.is_finite() {
        return Err(failed(format!("a score or a weight is {value}")));
    }
    // Below this bound a float holds every integer exactly.
    let whole = value.fract() == 0.0 && value.abs() < 1e15;
    Ok(if whole { (value as i64).into() } else { value.into() })
}

pub(crate) fn serialize_number<S: Serializer>(
    value: &f64,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    number(*value).map_err(serde::ser::Error::custom)?.serialize(serializer)
}
