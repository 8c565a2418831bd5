//! The `xtink` command. Its code is in the library, under `cli`.

fn main() -> std::process::ExitCode {
    xtink::main()
}
