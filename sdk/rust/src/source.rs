//! What sources take and return.

use crate::wire::is_default;
use crate::Web;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Asks a source for one step of its listing.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ListRequest {
    /// What the user named, with its scheme.
    pub address: String,
    /// A cursor that an earlier step has returned. Its name is empty in the first step.
    pub cursor: Cursor,
    /// In the first step, the version of each item that the host has stored, by its id.
    pub known: BTreeMap<String, String>,
    /// Says that `known` is all that the last listing could find.
    pub complete: bool,
    #[serde(skip)]
    pub web: Web,
}

/// A position from which a listing continues: the next page of an API, or a link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// The host visits each name once, so links may form loops.
    pub name: String,
    /// Anything else that the step will need.
    #[serde(skip_serializing_if = "is_default")]
    pub state: String,
}

impl Cursor {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), state: String::new() }
    }
}

/// The result of one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Listing {
    #[serde(skip_serializing_if = "is_default")]
    pub items: Vec<Item>,
    /// The cursors to visit. The listing ends when none is left.
    #[serde(skip_serializing_if = "is_default")]
    pub next: Vec<Cursor>,
    /// Asks the host to visit this step's cursor in the next listing too, if that one is `complete`.
    /// It is for a source that skips what is unchanged, and so would not come upon the cursor again.
    #[serde(skip_serializing_if = "is_default")]
    pub revisit: bool,
    /// Sentences that tell the user what was left out.
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
}

/// One thing that a source has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    /// Names the item within its address, and is cited: a URL at the address's origin, or any other key.
    pub id: String,
    /// Differs whenever the item does. Without one, the item is read at every sync.
    #[serde(skip_serializing_if = "is_default")]
    pub version: String,
    /// Chooses the loader, as `.html` does. The default is that of the id, or else `.txt`.
    #[serde(skip_serializing_if = "is_default")]
    pub extension: String,
    /// Like `date` and `metadata`, it goes to those of the item's documents that have none.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// The item's date, in RFC 3339.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub metadata: Map<String, Value>,
}

impl Item {
    pub fn new(id: impl Into<String>, version: impl Into<String>) -> Self {
        Self { id: id.into(), version: version.into(), ..Self::default() }
    }
}

/// Asks a source for the bytes of an item that it has listed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ReadRequest {
    pub address: String,
    pub item: Item,
    #[serde(skip)]
    pub web: Web,
}
