//! The key by which visitors know the door again.

use std::path::Path;

use anyhow::Context;
use russh::keys::{
    PrivateKey, load_secret_key,
    ssh_key::{LineEnding, private::Ed25519Keypair},
};

/// Made on first start. One that cannot be read is never replaced, since every visitor would then
/// be warned of an impostor.
pub fn load(path: &Path) -> anyhow::Result<PrivateKey> {
    let fresh = PrivateKey::from(Ed25519Keypair::from_seed(&rand::random()));
    snake_cli::create_secret(path, &fresh.to_openssh(LineEnding::LF)?)?;
    load_secret_key(path, None).with_context(|| {
        format!(
            "cannot use the host key {}; restore it or move it away",
            path.display()
        )
    })
}
