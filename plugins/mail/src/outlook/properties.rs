//! Where a `.msg` file keeps each property, as [MS-OXMSG] lays it out.

use crate::{charset, mime};
use anole_sdk::{Code, Error, Result};
use cfb::CompoundFile;
use encoding_rs::{Encoding, UTF_16LE};
use mail_parser::DateTime;
use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

/// The stream with a folder's numbers and times: a header, and then 16 bytes for each.
const FIXED: &str = "__properties_version1.0";
// The length of that header: in the top message, in an attached one, and in a recipient or attachment.
const TOP_HEADER: usize = 32;
const ATTACHED_HEADER: usize = 24;
const CHILD_HEADER: usize = 8;

// The types of the properties that have a stream or a folder of their own.
const FOLDER: u16 = 0x000D;
const NARROW_TEXT: u16 = 0x001E;
const WIDE_TEXT: u16 = 0x001F;
const BYTES: u16 = 0x0102;

const HTML_BODY: u16 = 0x1013;
const INTERNET_CODE_PAGE: u16 = 0x3FDE;
const MESSAGE_CODE_PAGE: u16 = 0x3FFD;

pub struct Container<'a> {
    file: RefCell<CompoundFile<Cursor<&'a [u8]>>>,
    warnings: RefCell<Vec<String>>,
}

fn damaged(cause: io::Error) -> Error {
    Error::new(Code::Damaged, format!("the file is damaged or cut short ({cause})"))
}

impl<'a> Container<'a> {
    pub fn open(data: &'a [u8]) -> Result<Self> {
        let file = CompoundFile::open(Cursor::new(data)).map_err(damaged)?;
        // Streams that share their sectors would let a small file fill the memory.
        let streams = file.walk().filter(|entry| entry.is_stream());
        if streams.fold(0, |sum, entry| entry.len().saturating_add(sum)) > data.len() as u64 {
            return Err(damaged(io::Error::other("its streams are longer than it is")));
        }
        Ok(Self { file: file.into(), warnings: RefCell::default() })
    }

    pub fn is_message(&self) -> bool {
        self.file.borrow().is_stream(FIXED)
    }

    pub fn message(&'a self) -> Result<Properties<'a>> {
        Properties::open(self, "/".into(), TOP_HEADER, None)
    }

    fn stream(&self, path: PathBuf) -> Result<Option<Vec<u8>>> {
        let mut file = self.file.borrow_mut();
        if !file.is_stream(&path) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        file.open_stream(path).map_err(damaged)?.read_to_end(&mut bytes).map_err(damaged)?;
        Ok(Some(bytes))
    }
}

/// The properties of one message, recipient or attachment.
pub struct Properties<'a> {
    container: &'a Container<'a>,
    folder: PathBuf,
    fixed: Vec<u8>,
    /// The encoding of the texts that are not Unicode.
    encoding: Option<&'static Encoding>,
}

impl<'a> Properties<'a> {
    fn open(
        container: &'a Container<'a>,
        folder: PathBuf,
        header: usize,
        inherited: Option<&'static Encoding>,
    ) -> Result<Self> {
        let stream = container.stream(folder.join(FIXED))?.unwrap_or_default();
        let fixed = stream.get(header..).unwrap_or_default().into();
        let mut properties = Self { container, folder, fixed, encoding: None };
        let own = properties.code_page(MESSAGE_CODE_PAGE);
        properties.encoding = own.or(properties.code_page(INTERNET_CODE_PAGE)).or(inherited);
        Ok(properties)
    }

    pub fn recipients(&self) -> Result<Vec<Self>> {
        self.children("__recip_version1.0_")
    }

    pub fn attachments(&self) -> Result<Vec<Self>> {
        self.children("__attach_version1.0_")
    }

    fn children(&self, prefix: &str) -> Result<Vec<Self>> {
        let entries: Vec<_> = self.container.file.borrow().read_storage(&self.folder).map_err(damaged)?.collect();
        let children = entries.iter().filter(|entry| entry.name().starts_with(prefix));
        children.map(|child| Self::open(self.container, child.path().into(), CHILD_HEADER, self.encoding)).collect()
    }

    /// Returns the message that a property holds, if it holds one.
    pub fn attached_message(&self, id: u16) -> Result<Option<Self>> {
        let folder = self.path(id, FOLDER);
        if !self.container.file.borrow().is_stream(folder.join(FIXED)) {
            return Ok(None);
        }
        Self::open(self.container, folder, ATTACHED_HEADER, self.encoding).map(Some)
    }

    fn path(&self, id: u16, kind: u16) -> PathBuf {
        self.folder.join(format!("__substg1.0_{id:04X}{kind:04X}"))
    }

    pub fn bytes(&self, id: u16) -> Result<Option<Vec<u8>>> {
        self.container.stream(self.path(id, BYTES))
    }

    /// Returns the first of some properties that is not empty.
    pub fn text(&self, ids: &[u16]) -> Result<String> {
        for &id in ids {
            let text = match self.container.stream(self.path(id, WIDE_TEXT))? {
                Some(wide) => UTF_16LE.decode(&wide).0.into_owned(),
                None => {
                    let narrow = self.container.stream(self.path(id, NARROW_TEXT))?;
                    self.decode(&narrow.unwrap_or_default(), self.encoding)
                }
            };
            let text = text.trim_end_matches('\0');
            if !text.is_empty() {
                return Ok(text.into());
            }
        }
        Ok(String::new())
    }

    pub fn html(&self) -> Result<String> {
        match self.bytes(HTML_BODY)? {
            Some(bytes) => Ok(self.decode(&bytes, self.code_page(INTERNET_CODE_PAGE))),
            None => self.text(&[HTML_BODY]),
        }
    }

    fn decode(&self, bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
        charset::decode(bytes, encoding, &mut self.container.warnings.borrow_mut())
    }

    /// Returns the warnings about guessed encodings that have gathered since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.container.warnings.take()
    }

    fn fixed(&self, id: u16) -> Option<u64> {
        let entry = self.fixed.chunks_exact(16).find(|entry| entry[2..4] == id.to_le_bytes())?;
        Some(u64::from_le_bytes(entry[8..].try_into().ok()?))
    }

    pub fn integer(&self, id: u16) -> Option<u32> {
        self.fixed(id).map(|value| value as u32)
    }

    fn code_page(&self, id: u16) -> Option<&'static Encoding> {
        let encoding = codepage::to_encoding_no_replacement(self.integer(id)?.try_into().ok()?);
        // A message may name UTF-16 here, though its narrow texts cannot be that.
        encoding.map(Encoding::output_encoding)
    }

    /// Returns the first of some times that is set, in RFC 3339.
    pub fn time(&self, ids: &[u16]) -> Option<String> {
        const TICKS_IN_SECOND: u64 = 10_000_000;
        const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;
        let ticks = ids.iter().filter_map(|&id| self.fixed(id));
        let seconds = ticks.map(|ticks| (ticks / TICKS_IN_SECOND) as i64 - SECONDS_FROM_1601_TO_1970);
        seconds.map(DateTime::from_timestamp).find(mime::is_valid_date).map(|date| date.to_rfc3339())
    }
}
