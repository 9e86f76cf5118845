//! The catalog is embedded by a macro, which Cargo does not watch for added files.

fn main() {
    println!("cargo::rerun-if-changed=signatures");
    println!("cargo::rerun-if-changed=index");
}
