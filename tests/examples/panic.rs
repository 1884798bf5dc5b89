//! Takes the terminal over as the client does, and panics at the first key.

fn main() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(snake_client::terminal::run(async |mut console| {
        console
            .key(|screen| screen.line(screen.area, &"ready".into()))
            .await;
        panic!("on purpose");
    }))
}
