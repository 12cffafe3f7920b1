//! ZIP files. Their directory states every size, so a bomb is refused before anything is unpacked.

use super::{damaged, too_large, too_many, Member, MAX_MEMBERS};
use crate::misnamed;
use anole_sdk::{Code, Error, Result};
use std::io::{self, Cursor, Read};
use zip::{result::ZipError, ZipArchive};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// A member of over `LARGE_MEMBER` bytes is not unpacked if it has shrunk more than `MAX_RATIO` times.
const LARGE_MEMBER: u64 = 16 << 20;
const MAX_RATIO: u64 = 100;

/// What the directory says of a file.
struct Entry {
    index: usize,
    /// Where its header and compressed bytes lie in the archive.
    packed: std::ops::Range<u64>,
    size: u64,
    /// The member's content is still empty, or is the error that forbids unpacking it.
    member: Member,
}

pub fn read(data: &[u8], max_unpacked: u64) -> Result<Vec<Member>> {
    let mut archive = match ZipArchive::new(Cursor::new(data)) {
        Ok(archive) => archive,
        Err(error) if data.starts_with(b"PK") => return Err(damaged(error)),
        Err(_) => return Err(misnamed::refuse(data, "an archive")),
    };
    if archive.len() > MAX_MEMBERS {
        return Err(too_many());
    }
    if is_document(&archive) {
        // Every stock loader of a zipped format tells them all apart.
        return Err(misnamed::wrong_format("an Office document or an e-book", ".docx", "an archive"));
    }
    let files = list(&mut archive, max_unpacked)?;
    check(&files, max_unpacked)?;
    let unpack_one = |file: Entry| Member {
        content: file.member.content.and_then(|_| unpack(&mut archive, file.index, file.size)),
        ..file.member
    };
    Ok(files.into_iter().map(unpack_one).collect())
}

fn is_document(archive: &Archive) -> bool {
    let has = |name| archive.index_for_name(name).is_some();
    let is_office = ["word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"].into_iter().any(has);
    is_office || has("mimetype") && (has("content.xml") || has("META-INF/container.xml"))
}

fn list(archive: &mut Archive, max_unpacked: u64) -> Result<Vec<Entry>> {
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        if !file.is_file() {
            continue;
        }
        let allowed = max_unpacked.min(LARGE_MEMBER.max(file.compressed_size().saturating_mul(MAX_RATIO)));
        let content = if file.encrypted() {
            Err(encrypted())
        } else if file.size() > allowed {
            Err(too_large(allowed))
        } else {
            Ok(Vec::new())
        };
        let name = name_of(file.name_raw(), file.name());
        let modified = file.last_modified().and_then(day_of);
        let start = file.data_start().unwrap_or(file.header_start());
        let packed = file.header_start()..start.saturating_add(file.compressed_size());
        files.push(Entry { index, packed, size: file.size(), member: Member { name, content, modified } });
    }
    Ok(files)
}

/// Returns a name as UTF-8 if it reads well in code page 437, which is the standard's and that of
/// Western Windows. Other systems wrote their own, which is guessed later.
fn name_of(raw: &[u8], standard: &str) -> Vec<u8> {
    let accented = standard.chars().filter(|c| !c.is_ascii());
    let are_letters = accented.clone().all(|c| c.is_alphabetic() && c <= 'ÿ');
    let has_run = raw.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    let stem = standard.rsplit_once('.').map_or(standard, |(stem, _)| stem);
    let is_western = are_letters && !has_run && stem.chars().count() > 2 * accented.count();
    if is_western && std::str::from_utf8(raw).is_err() {
        return standard.into();
    }
    raw.into()
}

/// Returns only the day, because a ZIP's times have no zone. Programs that store no time write the year 1980.
fn day_of(time: zip::DateTime) -> Option<String> {
    let day = format!("{:04}-{:02}-{:02}", time.year(), time.month(), time.day());
    (time.year() > 1980).then_some(day)
}

/// Refuses the whole archive if its members overlap, are too large together, or have all been refused.
fn check(files: &[Entry], max_unpacked: u64) -> Result<()> {
    let mut ranges: Vec<_> = files.iter().map(|file| &file.packed).collect();
    ranges.sort_by_key(|range| range.start);
    if ranges.windows(2).any(|pair| pair[1].start < pair[0].end) {
        return Err(damaged(io::Error::other("its members overlap, as in a ZIP bomb")));
    }
    let wanted = files.iter().filter(|file| file.member.content.is_ok());
    if wanted.map(|file| file.size).sum::<u64>() > max_unpacked {
        return Err(too_large(max_unpacked));
    }
    // One reason for the archive says more than the same for each of its members.
    let reasons: Option<Vec<_>> = files.iter().map(|file| file.member.content.as_ref().err()).collect();
    match reasons.as_deref() {
        Some([first, ..]) => Err((*first).clone()),
        _ => Ok(()),
    }
}

fn unpack(archive: &mut Archive, index: usize, size: u64) -> Result<Vec<u8>> {
    let file = archive.by_index(index).map_err(|error| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => Error::new(
            Code::Unsupported,
            "it is packed by a method other than Deflate, Deflate64 and bzip2; pack it again",
        ),
        other => damaged(other),
    })?;
    // Asking for one more byte reaches the end, where the checksum is tested, or shows that the stated size is wrong.
    let mut data = Vec::with_capacity(size as usize + 1);
    file.take(size + 1).read_to_end(&mut data).map_err(damaged)?;
    if data.len() as u64 != size {
        return Err(damaged(io::Error::other("it has another size than the archive states")));
    }
    Ok(data)
}

fn encrypted() -> Error {
    Error::new(Code::Encrypted, "it is encrypted; unpack it with its password")
}
