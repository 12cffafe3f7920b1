//! How plugins are declared and gathered into a module.

use crate::wire::is_default;
use crate::{
    Alternative, Candidate, Change, Document, File, Goal, Image, Input, KnownModel, ListRequest,
    Listing, Purpose, Range, ReadRequest, Result, Score, Search, Setting, Settings, Status, Window,
};
use serde::Serialize;

/// A result for each item of a batch, in order, or one error for them all.
type Batch<T> = Result<Vec<Result<T>>>;
pub(crate) type Prepare = fn(&Settings, Goal) -> Result<Status>;

/// Turns a file into documents.
pub type Loader = Plugin<fn(&Settings, &File) -> Result<Vec<Document>>>;
/// Cuts a document's text into ranges.
pub type Chunker = Plugin<fn(&Settings, &Document) -> Result<Vec<Range>>>;
/// Turns texts or pictures into vectors. It needs [`Plugin::prepare`] to name its model.
pub type Embedder = Plugin<fn(&Settings, Purpose, &[Input]) -> Batch<Vec<Window>>>;
/// Gives new scores to the hits of a search.
pub type Reranker = Plugin<fn(&Settings, &Search, &[Candidate]) -> Batch<Score>>;
/// Describes pictures in words.
pub type Captioner = Plugin<fn(&Settings, &[Image]) -> Batch<String>>;

/// Changes or drops a document before anything of it is stored.
pub type Transformer = Plugin<fn(&Settings, &Document) -> Result<Change>>;
/// Gives a query other wordings.
pub type Expander = Plugin<fn(&Settings, &str) -> Result<Vec<Alternative>>>;

type List = fn(&Settings, &ListRequest) -> Result<Listing>;
type Read = fn(&Settings, &ReadRequest) -> Result<Vec<u8>>;

/// Lists and reads what lies at an address: `Source::new("wiki", (list, read)).schemes(&["wiki"])`.
pub type Source = Plugin<(List, Read)>;

/// A plugin's description and its function. Make one through the alias of its kind.
#[derive(Serialize)]
pub struct Plugin<F> {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "is_default")]
    version: String,
    #[serde(skip_serializing_if = "is_default")]
    description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    settings: Vec<Setting>,
    #[serde(skip_serializing_if = "is_default")]
    models: Vec<KnownModel>,
    #[serde(skip_serializing_if = "is_default")]
    r#match: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    seconds: u32,
    #[serde(skip_serializing_if = "is_default")]
    fallback: String,
    #[serde(skip_serializing_if = "is_default")]
    split: String,
    #[serde(skip_serializing_if = "is_default")]
    unpacks: bool,
    #[serde(skip_serializing_if = "is_default")]
    needs: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    schemes: Vec<String>,
    #[serde(skip)]
    pub(crate) prepare: Option<Prepare>,
    #[serde(skip)]
    pub(crate) run: F,
}

impl<F> Plugin<F> {
    pub fn new(name: &str, run: F) -> Self {
        Self {
            name: name.into(),
            version: String::new(),
            description: String::new(),
            settings: Vec::new(),
            models: Vec::new(),
            r#match: Vec::new(),
            seconds: 0,
            fallback: String::new(),
            split: String::new(),
            unpacks: false,
            needs: Vec::new(),
            schemes: Vec::new(),
            prepare: None,
            run,
        }
    }

    /// Replaces the module's version for this plugin.
    pub fn version(mut self, version: &str) -> Self {
        self.version = version.into();
        self
    }

    pub fn description(mut self, sentence: &str) -> Self {
        self.description = sentence.into();
        self
    }

    pub fn setting(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    pub fn model(mut self, model: KnownModel) -> Self {
        self.models.push(model);
        self
    }

    /// Sets the function that gets the plugin ready.
    pub fn prepare(mut self, prepare: Prepare) -> Self {
        self.prepare = Some(prepare);
        self
    }
}

impl Loader {
    /// Gives the globs of the files that it reads.
    pub fn matching(mut self, globs: &[&str]) -> Self {
        self.r#match = globs.iter().map(ToString::to_string).collect();
        self
    }

    /// Gives the time that a call may take, if the work does not follow the size of the file.
    pub fn seconds(mut self, seconds: u32) -> Self {
        self.seconds = seconds;
        self
    }

    /// Names a slower loader, which is given the files that this one leaves with incomplete pages.
    pub fn fallback(mut self, name: &str) -> Self {
        self.fallback = name.into();
        self
    }

    /// Gives a regular expression, in RE2's syntax, that matches from the start of a record's first
    /// line. The host may cut a large file there, and load each piece like a file.
    pub fn split(mut self, pattern: &str) -> Self {
        self.split = pattern.into();
        self
    }

    /// Says that the parts may be far larger than the file. The host then adds the integer setting
    /// `max_unpacked`, which is how many bytes they may add up to.
    pub fn unpacks(mut self) -> Self {
        self.unpacks = true;
        self
    }
}

impl Source {
    /// Gives the words before the colon in the addresses that it takes, such as `wiki`.
    pub fn schemes(mut self, schemes: &[&str]) -> Self {
        self.schemes = schemes.iter().map(ToString::to_string).collect();
        self
    }
}

impl Reranker {
    /// Names the rerankers whose scores it wants. The host runs them first.
    pub fn needs(mut self, names: &[&str]) -> Self {
        self.needs = names.iter().map(ToString::to_string).collect();
        self
    }
}

/// The plugins of one Wasm file.
#[derive(Default, Serialize)]
pub struct Module {
    contract: u32,
    pub(crate) name: String,
    version: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) loaders: Vec<Loader>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) chunkers: Vec<Chunker>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) embedders: Vec<Embedder>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rerankers: Vec<Reranker>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) captioners: Vec<Captioner>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Source>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) transformers: Vec<Transformer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) expanders: Vec<Expander>,
}

impl Module {
    /// Change the version whenever the output changes, so that the host redoes the documents.
    pub fn new(name: &str, version: &str) -> Self {
        Self { contract: 1, name: name.into(), version: version.into(), ..Self::default() }
    }

    pub fn loader(mut self, plugin: Loader) -> Self {
        self.loaders.push(plugin);
        self
    }

    pub fn chunker(mut self, plugin: Chunker) -> Self {
        self.chunkers.push(plugin);
        self
    }

    pub fn embedder(mut self, plugin: Embedder) -> Self {
        self.embedders.push(plugin);
        self
    }

    pub fn reranker(mut self, plugin: Reranker) -> Self {
        self.rerankers.push(plugin);
        self
    }

    pub fn captioner(mut self, plugin: Captioner) -> Self {
        self.captioners.push(plugin);
        self
    }

    pub fn source(mut self, plugin: Source) -> Self {
        self.sources.push(plugin);
        self
    }

    pub fn transformer(mut self, plugin: Transformer) -> Self {
        self.transformers.push(plugin);
        self
    }

    pub fn expander(mut self, plugin: Expander) -> Self {
        self.expanders.push(plugin);
        self
    }
}
