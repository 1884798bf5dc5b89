//! Takes the terminal over as the client does, and panics at the first key.

fn main() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(snake_client::terminal::run(async |mut console| {
        console.key(|screen| screen.set_string(0, 0, "ready", ratatui::style::Style::new())).await;
        panic!("on purpose");
    }))
}
