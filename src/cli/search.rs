#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<crate::cli::Ending> {
    anyhow::bail!("not built yet")
}
