//! Shell completions and man pages, made from the commands' own definitions.

use std::path::PathBuf;

use anyhow::Context;

use super::{Ending, output};

pub fn completions(mut command: clap::Command, shell: clap_complete::Shell) -> anyhow::Result<Ending> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "bugsig", &mut script);
    output::raw(&String::from_utf8_lossy(&script)).map(|()| Ending::Done)
}

pub fn man(command: clap::Command, folder: Option<PathBuf>) -> anyhow::Result<Ending> {
    if let Some(folder) = folder {
        let written =
            std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
        return written
            .with_context(|| format!("cannot write to {}", folder.display()))
            .map(|()| Ending::Done);
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page)?;
    output::raw(&String::from_utf8_lossy(&page)).map(|()| Ending::Done)
}
