//! Tells Office 2003 files and RTF apart by their content, since their names often mislead.

use crate::odf::Xml;
use crate::{flow, rtf, workbook};
use anole_sdk::{Code, Document, Error, File, Result, Settings};
use office_oxide::cfb::{CfbReader, SummaryProperties};
use office_oxide::doc::DocError;
use office_oxide::ppt::PptError;
use office_oxide::xls::XlsError;
use office_oxide::{DocumentFormat, OfficeError};
use std::io::Cursor;

const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

pub const UNREAD_OBJECT: &str = "an embedded object or equation was not read; save it as a file of its own";

pub fn load(_: &Settings, file: &File) -> Result<Vec<Document>> {
    let start = file.data.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file.data).trim_ascii_start();
    let document = if start.starts_with(b"{\\rtf") {
        rtf::convert(start)?
    } else if file.data.starts_with(COMPOUND_FILE) {
        convert_compound_file(file.data)?
    } else {
        // Excel wrote bare records, without a container, until 1993.
        convert(file.data, DocumentFormat::Xls).map_err(|_| misnamed(file))?
    };
    Ok(vec![document])
}

/// Sends a file on to a loader that tells more formats apart. Many programs export HTML or CSV as `.xls`.
fn misnamed(file: &File) -> Error {
    let is_sheet = file.name.to_lowercase().ends_with(".xls");
    let message = "the file is not in the format that its name says; give it its true extension";
    Error::new(Code::Unsupported, message).looks_like(if is_sheet { ".xlsx" } else { ".docx" })
}

fn convert_compound_file(data: &[u8]) -> Result<Document> {
    let container = CfbReader::new(Cursor::new(data)).map_err(damaged)?;
    // An embedded object has such streams too, so only those at the top count.
    let has = |name| container.find_entry_by_path(name).is_some();
    if has("WordDocument") {
        convert(data, DocumentFormat::Doc)
    } else if has("Workbook") || has("Book") {
        convert(data, DocumentFormat::Xls)
    } else if has("PowerPoint Document") || has("PP97_DUALSTORAGE") {
        convert(data, DocumentFormat::Ppt)
    } else if has("EncryptedPackage") {
        Err(encrypted())
    } else if has("__properties_version1.0") {
        Err(Error::new(Code::Unsupported, "the file is an Outlook message; name it .msg").looks_like(".msg"))
    } else {
        Err(damaged("it holds nothing of Word, Excel or PowerPoint"))
    }
}

fn convert(data: &[u8], format: DocumentFormat) -> Result<Document> {
    let parsed = office_oxide::Document::from_reader(Cursor::new(data.to_vec()), format).map_err(to_plugin_error)?;
    match parsed.as_xls() {
        Some(sheets) => workbook::convert(sheets),
        None => Ok(flow::convert(&parsed, data)),
    }
}

/// Writes the title, the author, the keywords and the time of the last save.
pub fn write_properties(xml: &mut Xml, properties: Option<&SummaryProperties>) {
    let Some(properties) = properties else { return };
    xml.element("office:meta", &[], |xml| {
        xml.property("dc:title", properties.title.as_deref());
        xml.property("meta:initial-creator", properties.author.as_deref());
        xml.property("meta:keyword", properties.keywords.as_deref());
        xml.property("dc:date", properties.modified.as_deref());
    });
}

/// Warns of check boxes and drop-down lists, whose values neither library reads. A file that has any contains
/// the names of their field types, as ASCII or as UTF-16.
pub fn form_field_warnings(data: &[u8]) -> Vec<String> {
    let has = |name: &str| {
        let wide: Vec<u8> = name.bytes().flat_map(|byte| [byte, 0]).collect();
        contains(data, name.as_bytes()) || contains(data, &wide)
    };
    let mut warnings = Vec::new();
    if has("FORMCHECKBOX") || has("FORMDROPDOWN") {
        warnings.push("the check boxes and drop-down lists of its form were not read; save it as DOCX".into());
    }
    warnings
}

pub fn contains(data: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(data, part).is_some()
}

fn to_plugin_error(error: OfficeError) -> Error {
    match error {
        OfficeError::Doc(DocError::Encrypted)
        | OfficeError::Ppt(PptError::Encrypted)
        | OfficeError::Xls(XlsError::Encrypted | XlsError::EncryptionNotSupported(_)) => encrypted(),
        OfficeError::Doc(DocError::UnsupportedVersion(version))
        | OfficeError::Xls(XlsError::UnsupportedVersion(version)) => {
            Error::new(Code::Unsupported, format!("the file's format is too old ({version}); save it in a newer one"))
        }
        other => damaged(other),
    }
}

fn encrypted() -> Error {
    Error::new(Code::Encrypted, "the file is encrypted; save a copy without the password")
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Damaged, format!("the file is damaged or cut short ({cause}); copy it again from its source"))
}
