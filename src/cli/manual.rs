//! Shell completions and man pages, made from the commands' own definitions.

use std::path::{Path, PathBuf};

use bugsig_authoring::files;
use clap_mangen::Man;

use super::output;

pub fn completions(mut command: clap::Command, shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "bugsig", &mut script);
    output::raw(&String::from_utf8_lossy(&script))
}

pub fn man(command: clap::Command, folder: Option<PathBuf>) -> anyhow::Result<()> {
    let Some(folder) = folder else { return output::raw(&rendered(&Man::new(command))?) };
    let mut command = command.disable_help_subcommand(true);
    command.build();
    write_pages(&command, &folder)
}

fn write_pages(command: &clap::Command, folder: &Path) -> anyhow::Result<()> {
    let page = Man::new(command.clone());
    files::write(&folder.join(page.get_filename()), rendered(&page)?)?;
    command.get_subcommands().filter(|own| !own.is_hide_set()).try_for_each(|own| write_pages(own, folder))
}

fn rendered(page: &Man) -> anyhow::Result<String> {
    let mut text = Vec::new();
    page.render(&mut text)?;
    Ok(String::from_utf8(text)?)
}
