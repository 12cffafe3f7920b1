use crate::wire::is_default;
use crate::{
    Candidate, Document, File, Goal, Image, Input, KnownModel, Purpose, Range, Result, Score,
    Search, Setting, Settings, Status, Window,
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
    needs: Vec<String>,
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
            needs: Vec::new(),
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
}
