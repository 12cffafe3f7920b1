//! Finds out whether a Word file opens with a paragraph in the style Title.
//!
//! office_oxide guesses that a short first paragraph is a heading, and then no longer tells its style. Its paragraphs
//! are private, so the style is read from their `Debug` output. That is safe because the library's version is pinned.

use office_oxide::doc::DocDocument;
use std::fmt::{self, Write};

pub fn opens_with_title(document: &DocDocument) -> bool {
    let mut shown = FirstParagraphs::default();
    // An error only says that enough has been shown.
    let _ = write!(shown, "{document:?}");
    let mut paragraphs = shown.text.split("DocParagraph { text: ").skip(1);
    let first = paragraphs.find(|paragraph| !paragraph.starts_with(r#""""#));
    first.is_some_and(|paragraph| paragraph.contains(r#"style_name: Some("Title")"#))
}

/// Keeps the start of a document's field `paragraphs`.
#[derive(Default)]
struct FirstParagraphs {
    has_begun: bool,
    text: String,
}

impl Write for FirstParagraphs {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        const ENOUGH: usize = 32 << 10;
        self.has_begun |= piece == "paragraphs";
        if self.has_begun {
            self.text.push_str(piece);
        }
        if self.text.len() > ENOUGH {
            return Err(fmt::Error);
        }
        Ok(())
    }
}
