fn main() {
    // Where git cannot make the symbolic link, as on Windows, it leaves a file in its place.
    let folder = if std::path::Path::new("index").is_dir() { "index" } else { "../../index" };
    // A macro embeds this folder, and Cargo does not watch it for added files.
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rustc-env=INDEX={folder}");
}
