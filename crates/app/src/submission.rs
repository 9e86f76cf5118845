//! What a CI job sends to a server, once it has read its run, and what it gets back.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bugsig_core::log::mask::mask_path;
use bugsig_core::model::kept::KeptText;
use bugsig_core::text::words::byte_size;
use bugsig_core::triage::masking::{mask_kept_text, mask_report};
use bugsig_core::{Error, Report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scan::{Matched, ScanRequest};

/// Twice the default of `--max-text`, since JSON adds to it.
const LARGEST_TEXT: u64 = 64 << 20;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Submission {
    pub report: Report,
    /// The report's source as an absolute path.
    source: Option<String>,
    /// The text to keep, as JSON that is compressed with zstd and then written in base64.
    text: Option<String>,
    #[serde(flatten)]
    request: ScanRequest,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Completed {
    pub report: Report,
    pub warnings: Vec<String>,
}

impl Submission {
    pub fn new(matched: &Matched, request: ScanRequest) -> std::io::Result<Self> {
        let mut text = None;
        if let Some(kept) = &matched.text {
            let packed = zstd::bulk::compress(&serde_json::to_vec(kept)?, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            text = Some(BASE64_STANDARD.encode(packed));
        }
        Ok(Self { report: matched.report.clone(), source: Some(matched.source.clone()), text, request })
    }

    /// The sender may be an older release, or no bugsig at all, so all is masked again.
    pub fn unpack(mut self) -> Result<(Matched, ScanRequest), Error> {
        bugsig_core::input::read_facts(&self.report.run.facts)?;
        let text = self.text.as_deref().map(unpack_text).transpose();
        let mut text = text.map_err(|error| Error::Invalid(format!("`text` cannot be read: {error}")))?;
        let kept = text.as_ref().unwrap_or(const { &KeptText::NONE });
        bugsig_core::failure::upgrade_report(&mut self.report, kept);
        text.iter_mut().for_each(mask_kept_text);
        mask_report(&mut self.report);
        let source = mask_path(self.source.as_ref().unwrap_or(&self.report.run.source));
        Ok((Matched { report: self.report, text, source }, self.request))
    }
}

fn unpack_text(encoded: &str) -> Result<KeptText, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(encoded)?;
    let mut json = Vec::new();
    zstd::Decoder::new(&packed[..])?.take(LARGEST_TEXT + 1).read_to_end(&mut json)?;
    if json.len() as u64 > LARGEST_TEXT {
        return Err(format!("it is larger than {}; lower --max-text", byte_size(LARGEST_TEXT)).into());
    }
    Ok(serde_json::from_slice(&json)?)
}
