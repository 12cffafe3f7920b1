//! Writes flat OpenDocument XML.

use anole_sdk::{Document, Part};
use quick_xml::escape::escape;
use std::collections::BTreeMap;

const NAMESPACES: [(&str, &str); 10] = [
    ("xmlns:dc", "http://purl.org/dc/elements/1.1/"),
    ("xmlns:draw", "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"),
    ("xmlns:fo", "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"),
    ("xmlns:meta", "urn:oasis:names:tc:opendocument:xmlns:meta:1.0"),
    ("xmlns:office", "urn:oasis:names:tc:opendocument:xmlns:office:1.0"),
    ("xmlns:presentation", "urn:oasis:names:tc:opendocument:xmlns:presentation:1.0"),
    ("xmlns:style", "urn:oasis:names:tc:opendocument:xmlns:style:1.0"),
    ("xmlns:table", "urn:oasis:names:tc:opendocument:xmlns:table:1.0"),
    ("xmlns:text", "urn:oasis:names:tc:opendocument:xmlns:text:1.0"),
    ("xmlns:xlink", "http://www.w3.org/1999/xlink"),
];

/// The style of a slide that is left out of the show.
pub const HIDDEN_SLIDE: &str = "Hidden";

/// The formatting that changes what text means.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextStyle {
    pub is_raised: bool,
    pub is_lowered: bool,
    pub is_struck: bool,
    /// A font such as Symbol draws other signs than its characters.
    pub font: Option<String>,
}

/// A piece of XML, with the styles that its text uses.
#[derive(Default)]
pub struct Xml {
    text: String,
    /// Maps each style to a number, which serves as its name in the XML.
    styles: BTreeMap<TextStyle, usize>,
}

impl Xml {
    pub fn element(&mut self, name: &str, attributes: &[(&str, &str)], content: impl FnOnce(&mut Self)) {
        self.text.push('<');
        self.text.push_str(name);
        for (key, value) in attributes {
            self.text.extend([" ", key, "=\"", &escape(*value), "\""]);
        }
        self.text.push('>');
        content(self);
        self.text.extend(["</", name, ">"]);
    }

    pub fn empty(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.element(name, attributes, |_| {});
    }

    pub fn text(&mut self, text: &str) {
        // XML cannot hold most control characters.
        self.text.push_str(&escape(text.replace(char::is_control, " ")));
    }

    pub fn span(&mut self, text: &str, style: TextStyle) {
        let next = self.styles.len();
        let name = self.styles.entry(style).or_insert(next).to_string();
        self.element("text:span", &[("text:style-name", &name)], |xml| xml.text(text));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.element("text:p", &[], |xml| xml.text(text));
    }

    pub fn title(&mut self, content: impl FnOnce(&mut Self)) {
        self.element("text:p", &[("text:style-name", "Title")], content);
    }

    pub fn heading(&mut self, level: u8, content: impl FnOnce(&mut Self)) {
        self.element("text:h", &[("text:outline-level", &level.to_string())], content);
    }

    pub fn link(&mut self, target: &str, content: impl FnOnce(&mut Self)) {
        self.element("text:a", &[("xlink:href", target)], content);
    }

    /// Writes an item of a list. One with a bullet has no `number`.
    pub fn item(&mut self, number: Option<String>, content: impl FnOnce(&mut Self)) {
        self.element("text:list-item", &[], |xml| {
            xml.property("text:number", number.as_deref());
            content(xml);
        });
    }

    pub fn row(&mut self, is_header: bool, content: impl FnOnce(&mut Self)) {
        let row = |xml: &mut Self| xml.element("table:table-row", &[], content);
        if is_header {
            self.element("table:table-header-rows", &[], row);
        } else {
            row(self);
        }
    }

    pub fn cell(&mut self, columns: u32, rows: u32, content: impl FnOnce(&mut Self)) {
        let spans = [
            ("table:number-columns-spanned", &*columns.to_string()),
            ("table:number-rows-spanned", &*rows.to_string()),
        ];
        self.element("table:table-cell", &spans, content);
    }

    pub fn note(&mut self, content: impl FnOnce(&mut Self)) {
        self.element("text:note", &[], |xml| xml.element("text:note-body", &[], content));
    }

    pub fn comment(&mut self, author: Option<&str>, content: impl FnOnce(&mut Self)) {
        self.element("office:annotation", &[], |xml| {
            xml.property("dc:creator", author);
            content(xml);
        });
    }

    /// Writes an element that holds only text, if there is any.
    pub fn property(&mut self, name: &str, value: Option<&str>) {
        if let Some(value) = value {
            self.element(name, &[], |xml| xml.text(value));
        }
    }

    /// Returns the whole document as a conversion. The styles must come first in it, though they are known last.
    pub fn finish(self, content_type: &str, warnings: Vec<String>) -> Document {
        let mut whole = Self::default();
        whole.element("office:document", &NAMESPACES, |whole| {
            whole.element("office:automatic-styles", &[], |whole| {
                whole.hidden_slide_style();
                for (style, name) in &self.styles {
                    whole.text_style(&name.to_string(), style);
                }
            });
            whole.text.push_str(&self.text);
        });
        // The loader for this extension also tells sheets and slides by their content.
        let part = Part { extension: ".fodt".into(), ..Part::new("", whole.text) };
        Document { content_type: content_type.into(), warnings, ..part.into() }
    }

    fn hidden_slide_style(&mut self) {
        self.element("style:style", &[("style:name", HIDDEN_SLIDE), ("style:family", "drawing-page")], |xml| {
            xml.empty("style:drawing-page-properties", &[("presentation:visibility", "hidden")]);
        });
    }

    fn text_style(&mut self, name: &str, style: &TextStyle) {
        let mut properties = Vec::new();
        if style.is_raised {
            properties.push(("style:text-position", "super"));
        }
        if style.is_lowered {
            properties.push(("style:text-position", "sub"));
        }
        if style.is_struck {
            properties.push(("style:text-line-through-style", "solid"));
        }
        if let Some(font) = &style.font {
            properties.push(("fo:font-family", font));
        }
        self.element("style:style", &[("style:name", name), ("style:family", "text")], |xml| {
            xml.empty("style:text-properties", &properties);
        });
    }
}
