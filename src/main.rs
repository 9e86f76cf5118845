fn main() -> std::process::ExitCode {
    bugsig::main()
}
