//! Takes the terminal over as the client does, and panics at the first key.

fn main() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(snake_client::shell::terminal::run(async |mut console| {
        console
            .next_key(|canvas| canvas.draw_line(canvas.area, &"ready".into()))
            .await;
        panic!("on purpose");
    }))
}
