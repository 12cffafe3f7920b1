//! Says which paragraphs of a Word file are headings, and which numbers they have.
//!
//! office_oxide has the better text: it leaves out what is hidden or deleted, and keeps superscripts. But it guesses
//! headings from capitals, confuses bullets with numbers, and drops the numbers of clauses. anydoc has those right,
//! so it reads the file too, and its paragraphs are found again by their text.

use anydoc::model::{inlines_to_plain_text, Block, CellSlot, List};
use std::collections::{HashMap, VecDeque};

/// A paragraph's level as a heading and its number, if it has them.
#[derive(Default)]
pub struct Role {
    pub heading_level: Option<u8>,
    pub number: Option<String>,
}

#[derive(Default)]
pub struct Outline {
    /// Paragraphs with the same text wait in the order of the file.
    roles: HashMap<String, VecDeque<Role>>,
}

impl Outline {
    /// The outline is empty for a file that anydoc cannot read, such as one of Word 95.
    pub fn of_word_file(data: &[u8]) -> Self {
        let mut outline = Self::default();
        if let Ok(parsed) = anydoc::to_document(data, anydoc::Format::Doc) {
            outline.add_blocks(&parsed.blocks, None);
        }
        outline
    }

    /// Returns the role of the next paragraph that has this text.
    pub fn take(&mut self, text: &str) -> Option<Role> {
        self.roles.get_mut(&key_of(text))?.pop_front()
    }

    fn add(&mut self, text: &str, role: Role) {
        let key = key_of(text);
        if !key.is_empty() {
            self.roles.entry(key).or_default().push_back(role);
        }
    }

    /// If the blocks are an item of a list, `number` is the number of that item. It goes to the first block.
    fn add_blocks(&mut self, blocks: &[Block], mut number: Option<String>) {
        for block in blocks {
            let number = number.take();
            match block {
                Block::Heading { level, content, .. } => {
                    let heading_level = Some(*level);
                    self.add(&inlines_to_plain_text(content), Role { heading_level, number: None });
                    // A heading's number, if it has one, is its first piece.
                    if let [first, rest @ ..] = content.as_slice() {
                        let number = Some(inlines_to_plain_text(std::slice::from_ref(first)).trim().into());
                        self.add(&inlines_to_plain_text(rest), Role { heading_level, number });
                    }
                }
                Block::Paragraph(content) => {
                    self.add(&inlines_to_plain_text(content), Role { heading_level: None, number });
                }
                Block::List(list) => self.add_list(list),
                Block::BlockQuote(quoted) => self.add_blocks(quoted, None),
                Block::Table(table) => {
                    for slot in table.grid.iter().flatten() {
                        if let CellSlot::Origin(cell) = slot {
                            self.add_blocks(&cell.blocks, None);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn add_list(&mut self, list: &List) {
        for (index, item) in list.items.iter().enumerate() {
            self.add_blocks(&item.blocks, number_of(list, index));
        }
    }
}

/// Returns the number of a list's item as it is shown, or nothing for a bullet.
pub fn number_of(list: &List, index: usize) -> Option<String> {
    let plain = || list.marker.label(list.start + index as u64);
    list.ordered().then(|| list.items[index].marker_label.clone().unwrap_or_else(plain))
}

/// Reduces a text to its letters and digits, because the two libraries differ in spaces and symbols.
fn key_of(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}
