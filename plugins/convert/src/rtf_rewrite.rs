//! Prepares RTF for anydoc, which would lose some of its meaning.
//!
//! Superscripts and hidden text are encoded as [`Formatting`] describes. Whatever else anydoc would drop is marked
//! with Unicode noncharacters, which real text never contains. `rtf.rs` reads those marks back.

use crate::office::contains;
use crate::rtf_format::Formatting;
use std::collections::HashMap;

/// anydoc keeps footnotes, so headers, footers and comments are rewritten as footnotes that open with these marks.
pub const HEADER_OR_FOOTER: char = '\u{fdd0}';
pub const COMMENT: char = '\u{fdd1}';
/// Each of these precedes a character that is set in its font, where `m` may be drawn as μ.
pub const SYMBOL_FONTS: [(char, &str); 2] = [('\u{fdd2}', "Symbol"), ('\u{fdd3}', "Wingdings")];
/// The style Title is encoded as the deepest level of heading. The rare real headings of that level move up by one.
pub const TITLE_LEVEL: u8 = 9;
/// Stands in for a control word that was removed. It means nothing, but it ends the control word before it.
const DELIMITER: &str = r"\unused ";

pub fn prepare(mut rest: &[u8]) -> Vec<u8> {
    let mut rewriter = Rewriter { group: Group { fallback_length: 1, ..Group::default() }, ..Rewriter::default() };
    while !rest.is_empty() {
        let length = rewriter.next(rest);
        rest = &rest[length..];
    }
    rewriter.out
}

/// The state that holds until a group's closing brace.
#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    font: usize,
    /// How many characters follow each Unicode one, for readers that do not know Unicode.
    fallback_length: usize,
    formatting: Formatting,
}

/// What a group contains, which RTF calls its destination.
#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Text,
    Fonts,
    Styles,
    OtherDefinitions,
}

#[derive(Default)]
struct Rewriter {
    out: Vec<u8>,
    group: Group,
    outer_groups: Vec<Group>,
    /// The marks of the symbol fonts, by their numbers.
    font_marks: HashMap<usize, char>,
    fallback_left: usize,
    /// Text has begun since the last control word or brace, so a font's or a style's name cannot start here.
    is_within_name: bool,
    is_in_row: bool,
}

impl Rewriter {
    /// Copies or replaces what the source starts with, and returns the length of that.
    fn next(&mut self, source: &[u8]) -> usize {
        let mut length = 1;
        if matches!(source, [b'\\', b'a'..=b'z', ..] | [b'{' | b'}' | b';', ..]) {
            self.is_within_name = false;
        }
        match source {
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => return self.control_word(source),
            [b'\\', b'\'', _, _, ..] => {
                self.before_character(source);
                length = 4;
            }
            [b'\\', _, ..] => length = 2,
            [b'{', ..] => self.outer_groups.push(self.group),
            [b'}', ..] => self.group = self.outer_groups.pop().unwrap_or(self.group),
            [b'\r' | b'\n', ..] => {}
            _ => self.before_character(source),
        }
        self.out.extend_from_slice(&source[..length]);
        length
    }

    /// Writes the marks that must precede the character with which the source starts.
    fn before_character(&mut self, source: &[u8]) {
        let is_named = |name: &str| source.get(..name.len()).is_some_and(|s| s.eq_ignore_ascii_case(name.as_bytes()));
        let starts_name = !self.is_within_name;
        self.is_within_name |= !matches!(source[0], b' ' | b';');
        match self.group.destination {
            _ if self.fallback_left > 0 => self.fallback_left -= 1,
            Destination::Text => self.mark_font(),
            Destination::Fonts if starts_name => {
                let is_font = |name| is_named(&format!("{name};")) || is_named(&format!("{name}{{"));
                if let Some((mark, _)) = SYMBOL_FONTS.iter().find(|(_, name)| is_font(name)) {
                    self.font_marks.insert(self.group.font, *mark);
                }
            }
            // Some programs give the style of a heading no level, as its name implies one.
            Destination::Styles if starts_name => {
                if is_named("Title;") {
                    self.write_level(TITLE_LEVEL);
                }
                let heading_level = (1..=9).find(|level| is_named(&format!("heading {level};")));
                if let Some(level) = heading_level {
                    self.write_level(level.min(TITLE_LEVEL - 1));
                }
            }
            _ => {}
        }
    }

    fn mark_font(&mut self) {
        if let Some(&mark) = self.font_marks.get(&self.group.font) {
            self.write_mark(mark);
        }
    }

    /// Handles the control word, such as `\fs24 `, with which the source starts, and returns its length.
    fn control_word(&mut self, source: &[u8]) -> usize {
        let letters = source[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (word, after) = source[1..].split_at(letters);
        let sign = usize::from(after.starts_with(b"-"));
        let digits = after[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let parameter = &after[..if digits > 0 { sign + digits } else { 0 }];
        let number = String::from_utf8_lossy(parameter).parse::<usize>().ok();
        let space = usize::from(after[parameter.len()..].starts_with(b" "));
        let mut length = 1 + letters + parameter.len() + space;

        self.fallback_left = 0;
        if matches!(word, b"listtext" | b"pntext") && self.is_number_in_cell(source) {
            // anydoc numbers no list in a table, so the number as it was last shown becomes text.
            self.write(DELIMITER);
            return length;
        }
        match word {
            b"intbl" => self.is_in_row = true,
            b"row" => self.is_in_row = false,
            b"bin" => length = length.saturating_add(number.unwrap_or(0)).min(source.len()),
            b"fonttbl" => self.group.destination = Destination::Fonts,
            b"stylesheet" => self.group.destination = Destination::Styles,
            b"listtable" | b"listtext" | b"pntext" | b"pn" | b"fldinst" | b"pict" => {
                self.group.destination = Destination::OtherDefinitions;
            }
            b"f" => self.group.font = number.unwrap_or(0),
            b"plain" => {
                self.group.font = 0;
                self.group.formatting = Formatting::default();
            }
            b"uc" => self.group.fallback_length = number.unwrap_or(1),
            b"u" if self.group.destination == Destination::Text => {
                self.mark_font();
                self.fallback_left = self.group.fallback_length;
            }
            _ => {}
        }
        if !self.replace(word, number) {
            self.out.extend_from_slice(&source[..length]);
        }
        length
    }

    /// Reports whether the label of a list's item, with which the source starts, is a number and lies in a table.
    fn is_number_in_cell(&self, source: &[u8]) -> bool {
        const LONGEST_LABEL: usize = 1024;
        let start = &source[..source.len().min(LONGEST_LABEL)];
        let label = start.split(|&byte| byte == b'}').next().unwrap_or_default();
        let shown = label.trim_ascii_end().strip_suffix(br"\tab").unwrap_or_default();
        let without_digits = shown.len() - shown.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let is_number = matches!(shown[..without_digits].last(), Some(b'.' | b')' | b' '));
        is_number && (self.is_in_row || contains(label, br"\intbl"))
    }

    /// Writes what takes the place of a control word, and reports whether anything does.
    fn replace(&mut self, word: &[u8], number: Option<usize>) -> bool {
        if self.group.formatting.apply(word, number != Some(0)) {
            self.write(self.group.formatting.control_words());
            return true;
        }
        match word {
            b"b" | b"i" => self.write(DELIMITER),
            b"outlinelevel" if number == Some(usize::from(TITLE_LEVEL - 1)) => self.write_level(TITLE_LEVEL - 1),
            b"header" | b"headerl" | b"headerr" | b"headerf" | b"footer" | b"footerl" | b"footerr" | b"footerf" => {
                self.write(r"\footnote");
                self.write_mark(HEADER_OR_FOOTER);
            }
            b"annotation" => {
                self.write(r"\footnote");
                self.write_mark(COMMENT);
            }
            _ => return false,
        }
        true
    }

    fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// RTF counts levels from 0.
    fn write_level(&mut self, level: u8) {
        self.write(&format!(r"\outlinelevel{} ", level - 1));
    }

    fn write_mark(&mut self, mark: char) {
        self.write(&format!(r"{{\uc0\u{}}}", mark as i16));
    }
}
