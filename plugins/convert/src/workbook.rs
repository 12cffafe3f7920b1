//! Writes the sheets of an Excel file.

use crate::flow::body;
use crate::odf::Xml;
use crate::office::write_properties;
use anole_sdk::{Document, Result};
use office_oxide::xls::{CellValue, Sheet, XlsDocument};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};

/// A workbook's number formats. The library writes every date and time as a full timestamp, so a number is handed
/// on with its format, and shown by the code that does so for XLSX.
#[derive(Default, Deserialize)]
struct NumberFormats {
    /// The codes of the formats that are not built in, by id.
    formats: HashMap<u16, String>,
    /// The id of the format of each cell style.
    xf_numfmt: Vec<u16>,
    date1904: bool,
}

pub fn convert(workbook: &XlsDocument) -> Result<Document> {
    // These fields are private, so they are parsed from their `Debug` output. The library's version is pinned.
    let formats: NumberFormats = match workbook.sheets.first() {
        Some(sheet) => serde_dbgfmt::from_dbg(&sheet.formats)?,
        None => NumberFormats::default(),
    };
    let mut xml = Xml::default();
    write_properties(&mut xml, workbook.summary_properties());
    body(&mut xml, "office:spreadsheet", |xml| {
        if formats.date1904 {
            xml.empty("table:null-date", &[("table:date-value", "1904-01-01")]);
        }
        for (id, code) in &formats.formats {
            xml.empty("excel-format", &[("id", &id.to_string()), ("code", code)]);
        }
        for sheet in &workbook.sheets {
            xml.element("table:table", &[("table:name", &sheet.name)], |xml| write_sheet(xml, sheet, &formats));
        }
    });
    Ok(xml.finish("xls", [workbook.notices(), workbook.warnings()].concat()))
}

/// What a sheet has at one row and column.
#[derive(Default)]
struct Cell<'a> {
    value: Option<&'a CellValue>,
    style: usize,
    /// The columns and rows that it covers, if it is merged.
    span: Option<(u16, u16)>,
    link: Option<&'a str>,
    comment: Option<&'a office_oxide::xls::XlsComment>,
}

fn write_sheet(xml: &mut Xml, sheet: &Sheet, formats: &NumberFormats) {
    let mut extras = extras_of(sheet);
    let last_extra = extras.last_key_value().map_or(0, |(&row, _)| row + 1);
    for row in 0..sheet.rows.len().max(last_extra) {
        let mut cells = extras.remove(&row).unwrap_or_default();
        for (column, value) in sheet.rows.get(row).into_iter().flatten().enumerate() {
            if *value != CellValue::Empty {
                let cell = cells.entry(column).or_default();
                cell.value = Some(value);
                cell.style = sheet.xf.get(row).and_then(|styles| styles.get(column)).map_or(0, |&style| style.into());
            }
        }
        xml.row(false, |xml| write_row(xml, &cells, formats));
    }
    xml.element("table:shapes", &[], |xml| sheet.chart_text.iter().for_each(|text| xml.paragraph(text)));
}

/// Returns the merges, links and comments, which the file lists apart from the values, by row and column.
fn extras_of(sheet: &Sheet) -> BTreeMap<usize, BTreeMap<usize, Cell<'_>>> {
    fn at<'m, 'a>(rows: &'m mut BTreeMap<usize, BTreeMap<usize, Cell<'a>>>, row: u16, column: u16) -> &'m mut Cell<'a> {
        rows.entry(row.into()).or_default().entry(column.into()).or_default()
    }
    let count = |first: u16, last: u16| last.saturating_sub(first).saturating_add(1);
    let mut rows = BTreeMap::new();
    for &(first_row, last_row, first_column, last_column) in &sheet.merged_cells {
        let span = (count(first_column, last_column), count(first_row, last_row));
        at(&mut rows, first_row, first_column).span = Some(span);
    }
    for link in &sheet.hyperlinks {
        at(&mut rows, link.row_first, link.col_first).link = Some(&link.target);
    }
    for comment in &sheet.comments {
        at(&mut rows, comment.row, comment.col).comment = Some(comment);
    }
    rows
}

fn write_row(xml: &mut Xml, cells: &BTreeMap<usize, Cell>, formats: &NumberFormats) {
    let mut next_column = 0;
    for (&column, cell) in cells {
        if column > next_column {
            xml.empty("table:table-cell", &[("table:number-columns-repeated", &(column - next_column).to_string())]);
        }
        next_column = column + 1;
        write_cell(xml, cell, formats);
    }
}

fn write_cell(xml: &mut Xml, cell: &Cell, formats: &NumberFormats) {
    let mut attributes = Vec::new();
    if let Some((columns, rows)) = cell.span {
        attributes.push(("table:number-columns-spanned", columns.to_string()));
        attributes.push(("table:number-rows-spanned", rows.to_string()));
    }
    let text = match cell.value {
        Some(CellValue::Number(number)) => {
            attributes.push(("office:value", number.to_string()));
            attributes.push(("excel-format", formats.xf_numfmt.get(cell.style).unwrap_or(&0).to_string()));
            None
        }
        other => other.map(CellValue::as_text_cow),
    };
    let attributes: Vec<_> = attributes.iter().map(|(key, value)| (*key, value.as_str())).collect();
    xml.element("table:table-cell", &attributes, |xml| {
        if let Some(comment) = cell.comment {
            xml.comment(comment.author.as_deref(), |xml| xml.paragraph(&comment.text));
        }
        match (text, cell.link) {
            (Some(text), Some(target)) => xml.element("text:p", &[], |xml| xml.link(target, |xml| xml.text(&text))),
            (Some(text), None) => xml.paragraph(&text),
            (None, _) => {}
        }
    });
}
