//! Writes the running text of Word and PowerPoint files, as office_oxide gives it.

use crate::odf::{TextStyle, Xml, HIDDEN_SLIDE};
use crate::office::{form_field_warnings, write_properties, UNREAD_OBJECT};
use crate::outline::{Outline, Role};
use crate::title::opens_with_title;
use anole_sdk::Document;
use office_oxide::ir::{inline_to_text, Element, InlineContent, List, Note, Section, Table, TextSpan, VerticalAlign};

pub fn convert(parsed: &office_oxide::Document, data: &[u8]) -> Document {
    let mut content = parsed.to_ir();
    let mut warnings = std::mem::take(&mut content.metadata.warnings);
    if content.metadata.text_truncated {
        warnings.push("some of its text could not be read; open the file and save it in a newer format".into());
    }
    if content.sections.iter().flat_map(|section| &section.elements).any(is_embedded_object) {
        warnings.push(UNREAD_OBJECT.into());
    }

    let mut xml = Xml::default();
    if let Some(deck) = parsed.as_ppt() {
        write_properties(&mut xml, deck.summary_properties());
        // The sections after the slides have the text of the masters.
        let slides = content.sections.iter().take(deck.slides.len());
        body(&mut xml, "office:presentation", |xml| slides.for_each(|section| slide(xml, section)));
        return xml.finish("ppt", warnings);
    }

    write_properties(&mut xml, parsed.as_doc().and_then(|text| text.summary_properties()));
    headers_and_footers(&mut xml, &content.sections);
    let opening = content.sections.first().and_then(|section| section.elements.first());
    let is_title_next = matches!(opening, Some(Element::Heading(_))) && parsed.as_doc().is_some_and(opens_with_title);
    let mut text = Text { outline: Outline::of_word_file(data), is_title_next };
    body(&mut xml, "office:text", |xml| content.sections.iter().for_each(|part| text.blocks(xml, &part.elements)));
    warnings.extend(form_field_warnings(data));
    xml.finish("doc", warnings)
}

pub fn body(xml: &mut Xml, kind: &str, content: impl FnOnce(&mut Xml)) {
    xml.element("office:body", &[], |xml| xml.element(kind, &[], content));
}

/// The library stands in for another program's object with a picture that has no data.
fn is_embedded_object(element: &Element) -> bool {
    matches!(element, Element::Image(image) if image.data.is_none())
}

fn headers_and_footers(xml: &mut Xml, sections: &[Section]) {
    xml.element("office:master-styles", &[], |xml| {
        for section in sections {
            let headers = [&section.first_page_header, &section.header, &section.even_page_header];
            let footers = [&section.first_page_footer, &section.footer, &section.even_page_footer];
            for margin in headers.into_iter().chain(footers).flatten() {
                header_or_footer(xml, |xml| Text::default().blocks(xml, &margin.content));
            }
        }
    });
}

pub fn header_or_footer(xml: &mut Xml, content: impl FnOnce(&mut Xml)) {
    xml.element("style:master-page", &[], |xml| xml.element("style:header", &[], content));
}

fn slide(xml: &mut Xml, section: &Section) {
    let mut text = Text::default();
    let style = if section.hidden { HIDDEN_SLIDE } else { "" };
    xml.element("draw:page", &[("draw:style-name", style)], |xml| {
        for element in &section.elements {
            match element {
                Element::Heading(title) => {
                    text_box(xml, "title", |xml| paragraph(xml, &title.content, "", Role::default()))
                }
                other => text_box(xml, "outline", |xml| text.block(xml, other)),
            }
        }
        if let Some(notes) = &section.speaker_notes {
            xml.element("presentation:notes", &[], |xml| text_box(xml, "notes", |xml| text.blocks(xml, notes)));
        }
    });
}

fn text_box(xml: &mut Xml, class: &str, content: impl FnOnce(&mut Xml)) {
    xml.element("draw:frame", &[("presentation:class", class)], |xml| xml.element("draw:text-box", &[], content));
}

/// Writes blocks of text, and corrects their headings and numbers by the outline.
#[derive(Default)]
struct Text {
    outline: Outline,
    is_title_next: bool,
}

impl Text {
    fn blocks(&mut self, xml: &mut Xml, elements: &[Element]) {
        elements.iter().for_each(|element| self.block(xml, element));
    }

    fn block(&mut self, xml: &mut Xml, element: &Element) {
        match element {
            Element::Heading(heading) => {
                let guess = Role { heading_level: Some(heading.level), number: None };
                let style = if std::mem::take(&mut self.is_title_next) { "Title" } else { "" };
                paragraph(xml, &heading.content, style, self.role_of(&heading.content).unwrap_or(guess));
            }
            Element::Paragraph(text) => {
                let role = self.role_of(&text.content).unwrap_or_default();
                paragraph(xml, &text.content, text.style.as_deref().unwrap_or_default(), role);
            }
            Element::Table(table) => self.table(xml, table),
            Element::List(list) => self.list(xml, list),
            Element::TextBox(text_box) => self.blocks(xml, &text_box.content),
            Element::Footnote(note) | Element::Endnote(note) => self.note(xml, note),
            _ => {}
        }
    }

    fn role_of(&mut self, content: &[InlineContent]) -> Option<Role> {
        self.outline.take(&inline_to_text(content))
    }

    /// The library does not say where a note is referred to, so notes and comments end the document.
    fn note(&mut self, xml: &mut Xml, note: &Note) {
        let mut content = |xml: &mut Xml| self.blocks(xml, &note.content);
        if note.marker.as_deref() == Some("comment") {
            xml.element("text:p", &[], |xml| xml.comment(note.author.as_deref(), content));
        } else {
            content(xml);
        }
    }

    fn table(&mut self, xml: &mut Xml, table: &Table) {
        xml.element("table:table", &[], |xml| {
            for row in &table.rows {
                xml.row(row.repeat_as_header, |xml| {
                    for cell in &row.cells {
                        xml.cell(cell.col_span, cell.row_span, |xml| self.blocks(xml, &cell.content));
                    }
                });
            }
        });
    }

    fn list(&mut self, xml: &mut Xml, list: &List) {
        xml.element("text:list", &[], |xml| {
            for item in &list.items {
                let content = match item.content.first() {
                    Some(Element::Paragraph(text)) => text.content.as_slice(),
                    _ => &[],
                };
                xml.item(self.role_of(content).and_then(|role| role.number), |xml| {
                    paragraph(xml, content, "", Role::default());
                    if let Some(inner) = &item.nested {
                        self.list(xml, inner);
                    }
                });
            }
        });
    }
}

fn paragraph(xml: &mut Xml, content: &[InlineContent], style: &str, role: Role) {
    let numbered = |xml: &mut Xml| {
        xml.property("text:number", role.number.as_deref());
        inlines(xml, content);
    };
    match role.heading_level {
        Some(level) => xml.heading(level, numbered),
        None => xml.element("text:p", &[("text:style-name", style)], numbered),
    }
}

fn inlines(xml: &mut Xml, content: &[InlineContent]) {
    for inline in content {
        match inline {
            InlineContent::Text(span) => match &span.hyperlink {
                Some(target) => xml.link(target, |xml| xml.span(&span.text, style_of(span))),
                None => xml.span(&span.text, style_of(span)),
            },
            InlineContent::LineBreak => xml.empty("text:line-break", &[]),
            _ => {}
        }
    }
}

fn style_of(span: &TextSpan) -> TextStyle {
    TextStyle {
        is_raised: span.vertical_align == Some(VerticalAlign::Superscript),
        is_lowered: span.vertical_align == Some(VerticalAlign::Subscript),
        is_struck: span.strikethrough,
        font: span.font_name.clone(),
    }
}
