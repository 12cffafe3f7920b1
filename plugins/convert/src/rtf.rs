//! Writes Rich Text Format, as anydoc gives it.

use crate::flow::{body, header_or_footer};
use crate::odf::{TextStyle, Xml};
use crate::office::{contains, damaged, form_field_warnings, UNREAD_OBJECT};
use crate::outline::number_of;
use crate::rtf_format::decode_style;
use crate::rtf_rewrite::{prepare, COMMENT, HEADER_OR_FOOTER, SYMBOL_FONTS, TITLE_LEVEL};
use anole_sdk::{Code, Document, Error, Result};
use anydoc::model::{inlines_to_plain_text, Block, CellSlot, Inline, LinkTarget, List, Table};
use anydoc::{ConvertError, Format};
use std::collections::HashMap;

pub fn convert(data: &[u8]) -> Result<Document> {
    let parsed = anydoc::to_document(&prepare(data), Format::Rtf).map_err(|error| match error {
        ConvertError::ResourceLimit { .. } => Error::new(Code::TooLarge, format!("too large: {error}; split the file")),
        other => damaged(other),
    })?;
    let mut warnings = form_field_warnings(data);
    if contains(data, br"\objdata") {
        warnings.push(UNREAD_OBJECT.into());
    }
    if data.iter().rfind(|&&byte| byte > b' ') != Some(&b'}') {
        warnings.push("the file is cut short, and was read as far as it goes; copy it again from its source".into());
    }

    let notes = parsed.notes.iter().map(|note| (note.id.as_str(), note.blocks.as_slice())).collect();
    let text = Text { notes };
    let mut xml = Xml::default();
    xml.element("office:master-styles", &[], |xml| {
        for note in parsed.notes.iter().filter(|note| opens_with(&note.blocks, HEADER_OR_FOOTER)) {
            header_or_footer(xml, |xml| text.blocks(xml, &note.blocks));
        }
    });
    body(&mut xml, "office:text", |xml| text.blocks(xml, &parsed.blocks));
    Ok(xml.finish("rtf", warnings))
}

fn opens_with(blocks: &[Block], marker: char) -> bool {
    matches!(blocks.first(), Some(Block::Paragraph(content)) if inlines_to_plain_text(content).starts_with(marker))
}

/// Writes text without its marks. `font` is that of the next character, whose mark may have ended the last span.
fn write_span(xml: &mut Xml, text: &str, style: TextStyle, font: &mut Option<&str>) {
    let mut plain = String::new();
    for character in text.chars().filter(|character| ![HEADER_OR_FOOTER, COMMENT].contains(character)) {
        if let Some((_, name)) = SYMBOL_FONTS.iter().find(|(mark, _)| *mark == character) {
            *font = Some(name);
        } else if let Some(name) = font.take() {
            xml.span(&std::mem::take(&mut plain), style.clone());
            xml.span(&character.to_string(), TextStyle { font: Some(name.into()), ..style.clone() });
        } else {
            plain.push(character);
        }
    }
    xml.span(&plain, style);
}

struct Text<'a> {
    notes: HashMap<&'a str, &'a [Block]>,
}

impl Text<'_> {
    fn blocks(&self, xml: &mut Xml, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Heading { level: TITLE_LEVEL, content, .. } => xml.title(|xml| self.inlines(xml, content)),
                Block::Heading { level, content, .. } => xml.heading(*level, |xml| self.inlines(xml, content)),
                Block::Paragraph(content) => xml.element("text:p", &[], |xml| self.inlines(xml, content)),
                Block::List(list) => self.list(xml, list),
                Block::Table(table) => self.table(xml, table),
                Block::BlockQuote(quoted) => self.blocks(xml, quoted),
                Block::CodeBlock { text, .. } | Block::Math(text) => text.lines().for_each(|line| xml.paragraph(line)),
                Block::Rule => {}
            }
        }
    }

    fn list(&self, xml: &mut Xml, list: &List) {
        xml.element("text:list", &[], |xml| {
            for (index, item) in list.items.iter().enumerate() {
                xml.item(number_of(list, index), |xml| self.blocks(xml, &item.blocks));
            }
        });
    }

    fn table(&self, xml: &mut Xml, table: &Table) {
        xml.element("table:table", &[], |xml| {
            for row in &table.grid {
                // anydoc's guess at a header row is ignored, because the loader guesses one for every format.
                xml.row(false, |xml| {
                    for slot in row {
                        if let CellSlot::Origin(cell) = slot {
                            xml.cell(cell.col_span, cell.row_span, |xml| self.blocks(xml, &cell.blocks));
                        }
                    }
                });
            }
        });
    }

    fn inlines(&self, xml: &mut Xml, content: &[Inline]) {
        let mut font = None;
        for inline in content {
            match inline {
                Inline::Text { text, style } => {
                    if let Some(style) = decode_style(*style) {
                        write_span(xml, text, style, &mut font);
                    }
                }
                Inline::Link { content, target: LinkTarget::External(url) | LinkTarget::Relative(url) } => {
                    xml.link(url, |xml| self.inlines(xml, content));
                }
                Inline::Link { content, .. } => self.inlines(xml, content),
                Inline::NoteRef(id) => self.note(xml, id),
                Inline::LineBreak => xml.empty("text:line-break", &[]),
                Inline::Math(tex) => xml.text(&format!(" {tex} ")),
                Inline::Checkbox(is_ticked) => xml.text(if *is_ticked { "☒" } else { "☐" }),
                Inline::Image { .. } | Inline::Anchor(_) => {}
            }
        }
    }

    fn note(&self, xml: &mut Xml, id: &str) {
        let Some(note) = self.notes.get(id) else { return };
        if opens_with(note, COMMENT) {
            xml.comment(None, |xml| self.blocks(xml, note));
        } else if !opens_with(note, HEADER_OR_FOOTER) {
            xml.note(|xml| self.blocks(xml, note));
        }
    }
}
