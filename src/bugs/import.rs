//! Stores the bugs of export files: all of them, or none.

use std::io::Read;
use std::path::PathBuf;

use serde::Serialize;

use super::Meter;
use crate::Error;
use crate::model::REPORT_SCHEMA;
use crate::store::Store;
use crate::store::bugs::{Changes, Writer};
use crate::tracker::{self, Hints};

/// The JSON of `bugs import`.
#[derive(Debug, Serialize)]
pub struct Imported {
    pub schema: u32,
    #[serde(flatten)]
    pub changes: Changes,
    /// What was assumed or left out.
    pub warnings: Vec<String>,
}

struct Metered<'a>(Box<dyn Read>, &'a Meter);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|length| self.1.advance(*length as u64))
    }
}

/// `-` is standard input. The meter counts bytes.
pub fn import(store: &mut Store, paths: &[PathBuf], hints: &Hints, meter: &Meter) -> Result<Imported, Error> {
    meter.expect(paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum());
    store.write(|transaction| {
        let (mut writer, mut warnings) = (Writer::new(transaction), Vec::new());
        for path in paths {
            let content = tracker::open(path)?;
            let mut failure = None;
            let read = tracker::read(Metered(content, meter), &path.to_string_lossy(), hints, &mut |record| {
                let id = record.bug.id.clone();
                match writer.put(record) {
                    Ok(true) => Ok(()),
                    Ok(false) => Err(format!(
                        "{id} has no title here, and is not stored yet; import an export with its summary first"
                    )),
                    Err(error) => Err(failure.insert(error).to_string()),
                }
            });
            failure.map_or(Ok(()), Err)?;
            warnings.extend(read?);
        }
        Ok(Imported { schema: REPORT_SCHEMA, changes: writer.finish()?, warnings })
    })
}
