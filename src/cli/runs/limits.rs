//! The flags that bound the work of a scan.

use bugsig_core::Options;

use crate::cli::args::{Common, size};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// How deeply archives and compression may nest [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    max_depth: Option<u8>,
    /// How much one file may unpack to [default: 32GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_unpacked: Option<u64>,
    /// How many times its own size a file may unpack to, beyond its first GiB [default: 500]
    #[arg(long, value_name = "N")]
    max_ratio: Option<u64>,
    /// How many members one archive may have [default: 500000]
    #[arg(long, value_name = "N")]
    max_members: Option<u32>,
    /// How much of a JUnit file or nested zip may be held in memory; one object may take an eighth [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_parsed: Option<u64>,
    /// How much memory one clause may use for hits that it must join [default: 96MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_kept: Option<u64>,
    /// How many steps one signature's join may take [default: 30000000]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
}

impl Limits {
    pub fn options(&self, common: &Common) -> Options {
        let default = Options::default();
        let memory = |size: u64| usize::try_from(size).unwrap_or(usize::MAX);
        Options {
            threads: common.threads(),
            max_depth: self.max_depth.map_or(default.max_depth, usize::from),
            max_unpacked: self.max_unpacked.unwrap_or(default.max_unpacked),
            max_ratio: self.max_ratio.unwrap_or(default.max_ratio),
            max_members: self.max_members.unwrap_or(default.max_members),
            max_parsed: self.max_parsed.map_or(default.max_parsed, memory),
            max_kept: self.max_kept.map_or(default.max_kept, memory),
            max_steps: self.max_steps.unwrap_or(default.max_steps),
            ..default
        }
    }
}
