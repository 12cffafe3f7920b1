//! Carries the formatting that changes what text means through anydoc.
//!
//! anydoc passes over the words for raised, lowered, hidden and deleted text, so that 10⁶ would come out as 106 and
//! a deleted sentence as a valid one. It does follow bold and italic through groups and styles, and we need neither.
//! So italic is made to stand for raised text, bold for lowered text, and both together for text that is not shown.

use crate::odf::TextStyle;
use anydoc::model::Style;

/// The formatting that anydoc would lose. Each field is turned on and off by its own control words.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Formatting {
    is_hidden: bool,
    is_deleted: bool,
    /// Text may be a superscript or a subscript, or else only be shifted from its line.
    script: Option<Direction>,
    shift: Option<Direction>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Up,
    Down,
}

impl Formatting {
    /// Applies a control word, and reports whether it is one that sets this formatting.
    pub fn apply(&mut self, word: &[u8], is_on: bool) -> bool {
        match word {
            b"v" => self.is_hidden = is_on,
            b"deleted" | b"mvf" => self.is_deleted = is_on,
            b"super" => self.script = is_on.then_some(Direction::Up),
            b"sub" => self.script = is_on.then_some(Direction::Down),
            b"nosupersub" => self.script = None,
            b"up" => self.shift = is_on.then_some(Direction::Up),
            b"dn" => self.shift = is_on.then_some(Direction::Down),
            _ => return false,
        }
        true
    }

    /// Returns the bold and italic that [`decode_style`] reads back.
    pub fn control_words(self) -> &'static str {
        match self.script.or(self.shift) {
            _ if self.is_hidden || self.is_deleted => r"\b\i ",
            Some(Direction::Up) => r"\b0\i ",
            Some(Direction::Down) => r"\b\i0 ",
            None => r"\b0\i0 ",
        }
    }
}

/// Returns the formatting that bold and italic stand for, or `None` if the text is hidden or deleted.
pub fn decode_style(style: Style) -> Option<TextStyle> {
    let is_hidden = style.bold && style.italic;
    let seen = TextStyle { is_raised: style.italic, is_lowered: style.bold, is_struck: style.strike, font: None };
    (!is_hidden).then_some(seen)
}
