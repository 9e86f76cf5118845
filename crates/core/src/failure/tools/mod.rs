//! One file for each tool or family whose reports take more than a pattern and an extent to read. The others
//! are described in `extractors/`, and are asked first.

mod ant;
mod bazel;
mod cmake;
mod compilers;
pub mod coverage;
mod docker;
mod dotnet;
mod formatters;
pub mod ginkgo;
pub mod go;
mod gradle;
mod jasmine;
mod jest;
pub mod jvm;
mod linters;
mod maven;
mod meson;
mod mocha;
mod node;
mod numbered;
mod php;
pub mod playwright;
mod powershell;
pub mod pytest;
mod python;
mod robot;
mod ruby;
pub mod rust;
mod shell;
mod sphinx;
pub mod tallies;
mod tap;
pub mod task_runners;
mod terraform;
mod xcode;

use super::sighting::Extractor;

/// The first that recognises a line gets it, so test runners stand before compilers, and those before traces.
const FAMILIES: &[&[Extractor]] = &[
    pytest::EXTRACTORS,
    go::EXTRACTORS,
    ginkgo::EXTRACTORS,
    rust::EXTRACTORS,
    jest::EXTRACTORS,
    playwright::EXTRACTORS,
    mocha::EXTRACTORS,
    tap::EXTRACTORS,
    php::EXTRACTORS,
    ruby::EXTRACTORS,
    maven::EXTRACTORS,
    gradle::EXTRACTORS,
    cmake::EXTRACTORS,
    xcode::EXTRACTORS,
    jasmine::EXTRACTORS,
    robot::EXTRACTORS,
    meson::EXTRACTORS,
    ant::EXTRACTORS,
    sphinx::EXTRACTORS,
    tallies::EXTRACTORS,
    coverage::EXTRACTORS,
    bazel::EXTRACTORS,
    compilers::EXTRACTORS,
    dotnet::EXTRACTORS,
    linters::EXTRACTORS,
    formatters::EXTRACTORS,
    terraform::EXTRACTORS,
    docker::EXTRACTORS,
    python::EXTRACTORS,
    jvm::EXTRACTORS,
    node::EXTRACTORS,
    shell::EXTRACTORS,
    powershell::EXTRACTORS,
];

pub fn extractors() -> impl Iterator<Item = &'static Extractor> {
    FAMILIES.iter().copied().flatten()
}
