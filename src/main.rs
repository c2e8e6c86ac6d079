//! The `pcgkit` program.

fn main() -> std::process::ExitCode {
    pcgkit::App::builtin().run()
}
