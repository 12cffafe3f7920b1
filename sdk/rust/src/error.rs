//! How a plugin refuses an input or a call.

use crate::wire::is_default;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a plugin's functions return.
pub type Result<T> = std::result::Result<T, Error>;

/// What text that is not Unicode [looks like](Error::looks_like). The host then converts the file
/// to UTF-8, and gives it to the same loader again.
pub const LEGACY_TEXT: &str = ".legacy-text";

/// The kind of a failure, which tells the host what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// A format, encoding or variant that the plugin cannot read.
    Unsupported,
    /// Not text, whatever the file is called.
    Binary,
    /// The right format, but broken.
    Damaged,
    /// Needs a password.
    Encrypted,
    /// Has content but no text, such as a scan.
    NoText,
    /// Over one of the plugin's limits.
    TooLarge,
    /// No input can succeed until the settings change.
    InvalidSettings,
    /// A model, runtime or server cannot be had just now.
    Unavailable,
    /// Anything else. The host tries again on the next run.
    #[serde(other)]
    Failed,
}

/// A failure. `?` turns any standard error into one of [`Code::Failed`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    /// The cause and, where there is one, the remedy.
    #[serde(default)]
    pub message: String,
    /// See [`Error::looks_like`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub looks_like: String,
    /// See [`Error::incomplete_pages`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub incomplete_pages: usize,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), looks_like: String::new(), incomplete_pages: 0 }
    }

    /// Gives the extension, such as `.pdf`, that a misnamed file's content suggests. The host then
    /// tries the loader for that extension.
    pub fn looks_like(mut self, extension: &str) -> Self {
        self.looks_like = extension.into();
        self
    }

    /// Counts the pages that a fallback loader may be able to read.
    pub fn incomplete_pages(mut self, count: usize) -> Self {
        self.incomplete_pages = count;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(Code::Failed, error.to_string())
    }
}
