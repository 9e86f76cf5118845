//! The members of a zip archive: by the index at its end where that can be reached, else front to back.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};

use zip::{CompressionMethod, ZipArchive};

use super::inflate::Inflate;
use super::{Content, Visit};
use crate::input::actions_logs::WholeJobs;
use crate::input::fault::{Fault, Origin};
use crate::input::usage::Usage;
use crate::model::ProblemCode;

/// About what the index takes in memory for each member.
const INDEX_BYTES: usize = 512;
const INDEX_MARK: &[u8] = b"PK\x01\x02";

pub fn read_file(mut file: &File, visit: Visit) -> Result<(), Fault> {
    if let Ok(archive) = ZipArchive::new(BufReader::new(file)) {
        return read_indexed(archive, visit);
    }
    file.rewind().map_err(|error| Fault::reading(Origin::Outside, &error, 0))?;
    read_cut(&mut BufReader::new(file), visit)
}

/// Reads a zip that is inside something else. It and the zips around it share `max_parsed` of memory.
pub fn read_stream(packed: &mut dyn Read, usage: &Usage, visit: Visit) -> Result<(), Fault> {
    let room = usage.options.max_parsed.saturating_sub(usage.held.get());
    let mut bytes = Vec::new();
    packed
        .take(room as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| Fault::reading(Origin::Zip, &error, 0))?;
    let needed = bytes.len() + INDEX_BYTES * memchr::memmem::find_iter(&bytes, INDEX_MARK).count();
    let held_outside = usage.held.replace(usage.held.get() + needed.min(room));
    let result = if needed >= room {
        read_in_order(&mut bytes.as_slice().chain(packed), visit)
    } else if let Ok(archive) = ZipArchive::new(Cursor::new(&bytes)) {
        read_indexed(archive, visit)
    } else {
        read_cut(&mut bytes.as_slice(), visit)
    };
    usage.held.set(held_outside);
    result
}

fn read_indexed(mut archive: ZipArchive<impl Read + Seek>, visit: Visit) -> Result<(), Fault> {
    let names: Vec<String> = (0..archive.len())
        .map(|index| archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned())
        .collect();
    let whole_jobs = WholeJobs::among(names.iter().map(String::as_str));
    for (index, name) in names.into_iter().enumerate().filter(|(_, name)| !whole_jobs.already_hold(name)) {
        if let Ok(raw) = archive.by_index_raw(index)
            && raw.compression() == CompressionMethod::Deflated
            && raw.is_file()
            && !raw.encrypted()
        {
            let checksum = raw.crc32();
            visit(&name, file(&mut Inflate::new(raw, checksum)))?;
            continue;
        }
        let mut member = archive.by_index(index);
        let content = match &mut member {
            Ok(member) if member.is_dir() || member.is_symlink() => Content::Nothing,
            Ok(member) => file(member),
            Err(error) => {
                let message = format!("{error}; unpack the archive first");
                Content::Unreadable(Fault::new(ProblemCode::Unsupported, message))
            }
        };
        visit(&name, content)?;
    }
    Ok(())
}

fn file(reader: &mut dyn Read) -> Content<'_> {
    Content::File { reader, origin: Origin::Zip, is_cut: &|| false }
}

fn read_cut(packed: &mut dyn Read, visit: Visit) -> Result<(), Fault> {
    match read_in_order(packed, visit) {
        Err(fault) if fault.code == ProblemCode::Limit => Err(fault),
        _ => {
            let message = "zip archive ends early; what could be read from its start was scanned";
            Err(Fault::new(ProblemCode::Truncated, message))
        }
    }
}

fn read_in_order(mut packed: &mut dyn Read, visit: Visit) -> Result<(), Fault> {
    while let Some(mut member) = zip::read::read_zipfile_from_stream(&mut packed).map_err(stuck)? {
        let name = member.name().unwrap_or_default().into_owned();
        let content = if member.is_dir() { Content::Nothing } else { Content::StreamedFile(&mut member) };
        visit(&name, content)?;
    }
    Ok(())
}

fn stuck(error: zip::result::ZipError) -> Fault {
    let message =
        format!("the zip archive could not be read to its end ({error}); if it is whole, raise --max-parsed");
    Fault::new(ProblemCode::Truncated, message)
}
