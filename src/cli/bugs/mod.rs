#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(_: Command) -> anyhow::Result<crate::cli::Ending> {
    anyhow::bail!("not built yet")
}
