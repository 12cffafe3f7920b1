//! Tar files, plain or compressed with gzip.

use super::{damaged, too_large, too_many, Member, MAX_MEMBERS};
use crate::mime;
use anole_sdk::{Code, Error, Result};
use flate2::bufread::MultiGzDecoder;
use mail_parser::DateTime;
use std::io::{self, Read};

const GZIP: &[u8] = b"\x1f\x8b";
const BLOCK: usize = 512;

pub fn is_tarball(data: &[u8]) -> bool {
    data.starts_with(GZIP) || starts_as_tar(data)
}

/// The oldest tar files have no signature, but every header has a checksum.
fn starts_as_tar(data: &[u8]) -> bool {
    let Some(block) = data.get(..BLOCK) else { return false };
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated == header.cksum().ok() || block.iter().all(|&byte| byte == 0)
}

pub fn read(data: &[u8], max_unpacked: u64) -> Result<Vec<Member>> {
    if !data.starts_with(GZIP) {
        return read_stream(data, max_unpacked);
    }
    let mut start = Vec::new();
    MultiGzDecoder::new(data).take(BLOCK as u64).read_to_end(&mut start).map_err(damaged)?;
    if !starts_as_tar(&start) {
        let message = "the file is compressed with gzip, but holds no tar archive; unpack it";
        return Err(Error::new(Code::Unsupported, message));
    }
    read_stream(MultiGzDecoder::new(data), max_unpacked)
}

fn read_stream(stream: impl Read, max_unpacked: u64) -> Result<Vec<Member>> {
    // The limit covers headers too, since a very long name can exhaust memory just as a large member can.
    const FOR_HEADERS: u64 = 1 << 20;
    let mut stream = stream.take(max_unpacked + FOR_HEADERS);
    let members = read_members(&mut stream, max_unpacked).and_then(|members| {
        check_end(&mut stream)?;
        Ok(members)
    });
    if stream.limit() == 0 {
        return Err(too_large(max_unpacked));
    }
    members
}

fn read_members(stream: impl Read, max_unpacked: u64) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    let mut left = max_unpacked;
    for entry in tar::Archive::new(stream).entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let kind = entry.header().entry_type();
        let name = entry.path_bytes().into_owned();
        let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        if !is_file || name.ends_with(b"/") {
            continue;
        }
        if members.len() == MAX_MEMBERS {
            return Err(too_many());
        }
        // A member cannot be passed over without unpacking it, so one that is too large ends the archive.
        left = left.checked_sub(entry.size()).ok_or_else(|| too_large(max_unpacked))?;
        let mut data = Vec::with_capacity(entry.size() as usize);
        entry.read_to_end(&mut data).map_err(damaged)?;
        let modified = entry.header().mtime().ok().and_then(time_of);
        members.push(Member { name, content: Ok(data), modified });
    }
    Ok(members)
}

/// The library takes a file that stops between two members for a whole one. A whole one ends in
/// two empty blocks, of which it has read the first, and only then comes gzip's checksum.
fn check_end(mut rest: impl Read) -> Result<()> {
    let mut block = [0; BLOCK];
    rest.read_exact(&mut block).map_err(|_| damaged(io::Error::other("it lacks its end")))?;
    io::copy(&mut rest, &mut io::sink()).map_err(damaged)?;
    Ok(())
}

/// Returns a Unix time in RFC 3339, unless it is a placeholder: programs that store no times write zero.
fn time_of(seconds: u64) -> Option<String> {
    let time = DateTime::from_timestamp(u32::try_from(seconds).ok()?.into());
    (time.year > 1980 && mime::is_valid_date(&time)).then(|| time.to_rfc3339())
}
