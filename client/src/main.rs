//! `snake-client`: the client library on this process's terminal.

fn main() -> std::process::ExitCode {
    snake_cli::main(snake_client::commands::run)
}
