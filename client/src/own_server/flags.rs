//! The flags for hosting, whether from the menu or with `--host`.

use snake_host::{ListenerFlags, OverflowFlag};
use snake_web::WebFlags;

// (A doc comment would become help text.)
#[derive(Clone, clap::Args)]
pub struct HostFlags {
    /// The port for terminals [default: 7000, or another if that is busy]
    #[arg(long)]
    pub port: Option<u16>,
    /// The port for phones and browsers [default: 8080, or another if that is busy]
    #[arg(long, value_name = "PORT")]
    pub web_port: Option<u16>,
    #[command(flatten)]
    pub listener: ListenerFlags,
    #[command(flatten)]
    pub web: WebFlags,
    #[command(flatten)]
    pub overflow: OverflowFlag,
}
