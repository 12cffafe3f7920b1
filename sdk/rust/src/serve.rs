//! Hands a request to the right plugin, and encodes its results.

use crate::wire::{failed, number, Reply, Request, Span};
use crate::{Candidate, Document, Error, File, Input, Module, Plugin, Range, Result, Status};
use serde::Serialize;
use serde_json::{Map, Value};

/// An item of a reply, or the whole of one. Only the fields of its export are set.
#[derive(Default, Serialize)]
struct Item {
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<Item>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    documents: Vec<SentDocument>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chunks: Vec<Range>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    windows: Vec<SentWindow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Value>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    parts: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Span>,
}

#[derive(Serialize)]
struct SentDocument {
    #[serde(flatten)]
    fields: Document,
    text: Span,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<SentImage>,
}

#[derive(Serialize)]
struct SentImage {
    media_type: String,
    data: Span,
}

#[derive(Serialize)]
struct SentWindow {
    #[serde(flatten)]
    range: Range,
    vector: Span,
}

impl From<Error> for Item {
    fn from(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

fn batch<T>(
    results: impl IntoIterator<Item = Result<T>>,
    fill: impl Fn(&mut Item, T, &mut Reply) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut reply = Reply::default();
    let encode = |result: Result<T>| {
        let mut item = Item::default();
        let filled = result.and_then(|value| fill(&mut item, value, &mut reply));
        filled.map_or_else(Item::from, |()| item)
    };
    let items = results.into_iter().map(encode).collect();
    reply.message(&Item { items, ..Item::default() })
}

impl Module {
    /// Answers one message of the contract. Every failure but a panic becomes a reply.
    pub fn serve(&self, export: &str, message: &[u8]) -> Vec<u8> {
        let reply = match export {
            "describe" => Reply::default().message(self),
            _ => Request::open(message).and_then(|request| match export {
                "prepare" => self.prepare(&request),
                "load" => self.load(&request),
                "chunk" => self.chunk(&request),
                "embed" => self.embed(&request),
                "rerank" => self.rerank(&request),
                "caption" => self.caption(&request),
                _ => Err(failed(format!("the module has no export {export:?}"))),
            }),
        };
        let reply = reply.or_else(|error| Reply::default().message(&Item::from(error)));
        reply.expect("two strings always encode")
    }

    fn find<'a, F>(&self, plugins: &'a [Plugin<F>], r: &Request) -> Result<&'a Plugin<F>> {
        let (module, name) = (&self.name, &r.header.plugin);
        let plugin = plugins.iter().find(|plugin| plugin.name == *name);
        plugin.ok_or_else(|| failed(format!("module {module} offers no such plugin: {name:?}")))
    }

    fn prepare(&self, r: &Request) -> Result<Vec<u8>> {
        let prepare = match r.header.kind.as_str() {
            "embedder" => self.find(&self.embedders, r)?.prepare,
            "reranker" => self.find(&self.rerankers, r)?.prepare,
            "captioner" => self.find(&self.captioners, r)?.prepare,
            _ => None,
        };
        let status = match prepare.zip(r.header.goal) {
            Some((prepare, goal)) => prepare(&r.header.settings, goal)?,
            None => Status::default(),
        };
        Reply::default().message(&status)
    }

    fn load(&self, r: &Request) -> Result<Vec<u8>> {
        let load = self.find(&self.loaders, r)?.run;
        let results = r.header.items.iter().map(|item| {
            let name = item["name"].as_str().unwrap_or_default();
            load(&r.header.settings, &File { name, data: r.bytes(&item["data"])? })
        });
        batch(results, |item, documents, reply| {
            for mut fields in documents {
                let text = reply.put(std::mem::take(&mut fields.text).into_bytes());
                let image = fields.image.take().map(|image| SentImage {
                    media_type: image.media_type,
                    data: reply.put(image.data),
                });
                item.documents.push(SentDocument { fields, text, image });
            }
            Ok(())
        })
    }

    fn chunk(&self, r: &Request) -> Result<Vec<u8>> {
        let chunk = self.find(&self.chunkers, r)?.run;
        let documents = r.items(|d: &mut Document, json| r.text(json).map(|text| d.text = text))?;
        let results = documents.iter().map(|d| chunk(&r.header.settings, d));
        batch(results, |item, chunks, _| {
            item.chunks = chunks;
            Ok(())
        })
    }

    fn embed(&self, r: &Request) -> Result<Vec<u8>> {
        let embed = self.find(&self.embedders, r)?.run;
        let inputs = r.items(|input: &mut Input, json| {
            input.text = r.text(json)?;
            input.image = json.get("image").map(|image| r.image(image)).transpose()?;
            Ok(())
        })?;
        let results = embed(&r.header.settings, r.header.purpose, &inputs)?;
        batch(results, |item, windows, reply| {
            for window in windows {
                let vector = reply.put(window.vector.iter().flat_map(|x| x.to_le_bytes()));
                item.windows.push(SentWindow { range: window.range, vector });
            }
            Ok(())
        })
    }

    fn rerank(&self, r: &Request) -> Result<Vec<u8>> {
        let rerank = self.find(&self.rerankers, r)?.run;
        let hits = r.items(|c: &mut Candidate, json| r.text(json).map(|text| c.text = text))?;
        let results = rerank(&r.header.settings, &r.header.search, &hits)?;
        batch(results, |item, score, _| {
            item.score = Some(number(score.value)?);
            for (name, part) in score.parts {
                item.parts.insert(name, number(part)?);
            }
            Ok(())
        })
    }

    fn caption(&self, r: &Request) -> Result<Vec<u8>> {
        let caption = self.find(&self.captioners, r)?.run;
        let images: Result<Vec<_>> = r.header.items.iter().map(|item| r.image(item)).collect();
        batch(caption(&r.header.settings, &images?)?, |item, text, reply| {
            item.text = Some(reply.put(text.into_bytes()));
            Ok(())
        })
    }
}
