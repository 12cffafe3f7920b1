//! Hands a request to the right plugin.

use crate::reply::{self, batch, Captioned, Chunked, Content, Expanded, Outcome};
use crate::wire::{failed, Reply, Request};
use crate::{
    Candidate, Change, File, Input, ListRequest, Listing, Module, Plugin, ReadRequest, Result,
    Status,
};

impl Module {
    /// Answers one message of the contract. Every failure but a panic becomes a reply.
    pub fn serve(&self, export: &str, message: &[u8]) -> Vec<u8> {
        let reply = self.dispatch(export, message);
        let encode = |error| Reply::default().message(&Outcome::<()>::Failed { error });
        reply.or_else(encode).expect("an error always encodes")
    }

    fn dispatch(&self, export: &str, message: &[u8]) -> Result<Vec<u8>> {
        if export == "describe" {
            return Reply::default().message(self);
        }
        let request = Request::open(message)?;
        match export {
            "prepare" => self.prepare(&request),
            "load" => self.load(&request),
            "chunk" => self.chunk(&request),
            "embed" => self.embed(&request),
            "rerank" => self.rerank(&request),
            "caption" => self.caption(&request),
            "list" => self.list(&request),
            "read" => self.read(&request),
            "transform" => self.transform(&request),
            "expand" => self.expand(&request),
            _ => Err(failed(format!("the module has no export {export:?}"))),
        }
    }

    fn find<'a, F>(&self, plugins: &'a [Plugin<F>], request: &Request) -> Result<&'a Plugin<F>> {
        let module = &self.name;
        let name = &request.header.plugin;
        let plugin = plugins.iter().find(|plugin| plugin.name == *name);
        plugin.ok_or_else(|| failed(format!("module {module} offers no such plugin: {name:?}")))
    }

    fn prepare(&self, request: &Request) -> Result<Vec<u8>> {
        let prepare = match request.header.kind.as_str() {
            "loader" => self.find(&self.loaders, request)?.prepare,
            "embedder" => self.find(&self.embedders, request)?.prepare,
            "reranker" => self.find(&self.rerankers, request)?.prepare,
            "captioner" => self.find(&self.captioners, request)?.prepare,
            _ => None,
        };
        let status = match prepare.zip(request.header.goal) {
            Some((prepare, goal)) => prepare(&request.header.settings, goal)?,
            None => Status::default(),
        };
        Reply::default().message(&status)
    }

    fn load(&self, request: &Request) -> Result<Vec<u8>> {
        let load = self.find(&self.loaders, request)?.run;
        let results = request.header.items.iter().map(|item| {
            let name = item["name"].as_str().unwrap_or_default();
            load(&request.header.settings, &File { name, data: request.bytes(&item["data"])? })
        });
        batch(results, reply::documents)
    }

    fn chunk(&self, request: &Request) -> Result<Vec<u8>> {
        let chunk = self.find(&self.chunkers, request)?.run;
        let documents = request.documents()?;
        let results = documents.iter().map(|document| chunk(&request.header.settings, document));
        batch(results, |chunks, _| Ok(Chunked { chunks }))
    }

    fn embed(&self, request: &Request) -> Result<Vec<u8>> {
        let embed = self.find(&self.embedders, request)?.run;
        let inputs = request.items(|input: &mut Input, json| {
            input.text = request.text(json)?;
            input.image = json.get("image").map(|image| request.image(image)).transpose()?;
            Ok(())
        })?;
        let results = embed(&request.header.settings, request.header.purpose, &inputs)?;
        batch(results, reply::windows)
    }

    fn rerank(&self, request: &Request) -> Result<Vec<u8>> {
        let rerank = self.find(&self.rerankers, request)?.run;
        let hits = request.items(|hit: &mut Candidate, json| {
            hit.text = request.text(json)?;
            Ok(())
        })?;
        let results = rerank(&request.header.settings, &request.header.search, &hits)?;
        batch(results, reply::score)
    }

    fn caption(&self, request: &Request) -> Result<Vec<u8>> {
        let caption = self.find(&self.captioners, request)?.run;
        let images: Result<Vec<_>> =
            request.header.items.iter().map(|item| request.image(item)).collect();
        let results = caption(&request.header.settings, &images?)?;
        batch(results, |text: String, reply| Ok(Captioned { text: reply.put(text.into_bytes()) }))
    }

    fn list(&self, request: &Request) -> Result<Vec<u8>> {
        let (list, _) = self.find(&self.sources, request)?.run;
        let steps = request.items(|step: &mut ListRequest, json| {
            step.web = request.web(json)?;
            Ok(())
        })?;
        let run = |step: &ListRequest| {
            Outcome::of_source(&step.web, list(&request.header.settings, step))
        };
        batch(steps.iter().map(run), |listing: Listing, _| Ok(listing))
    }

    fn read(&self, request: &Request) -> Result<Vec<u8>> {
        let (_, read) = self.find(&self.sources, request)?.run;
        let items = request.items(|item: &mut ReadRequest, json| {
            item.web = request.web(json)?;
            Ok(())
        })?;
        let run = |item: &ReadRequest| {
            Outcome::of_source(&item.web, read(&request.header.settings, item))
        };
        batch(items.iter().map(run), |data: Vec<u8>, reply| Ok(Content { data: reply.put(data) }))
    }

    fn transform(&self, request: &Request) -> Result<Vec<u8>> {
        let transform = self.find(&self.transformers, request)?.run;
        let documents = request.documents()?;
        let results =
            documents.iter().map(|document| transform(&request.header.settings, document));
        batch(results, |change: Change, _| Ok(change))
    }

    fn expand(&self, request: &Request) -> Result<Vec<u8>> {
        let expand = self.find(&self.expanders, request)?.run;
        let queries =
            request.header.items.iter().map(|item| item["query"].as_str().unwrap_or_default());
        let results = queries.map(|query| expand(&request.header.settings, query));
        batch(results, |alternatives, _| Ok(Expanded { alternatives }))
    }
}
