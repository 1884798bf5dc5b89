//! `replay`: games from files, in the terminal or as a page.

use snake_client::{
    app::{AppOptions, preferences::PreferenceFile},
    commands::replay,
    shell::terminal,
};

use crate::arguments::ReplayArguments;

pub async fn run(arguments: ReplayArguments) -> anyhow::Result<()> {
    let options = AppOptions {
        theme: arguments.theme,
        default_theme: terminal::best_theme(),
        ..AppOptions::default()
    };
    let preferences = PreferenceFile::in_folder(&snake_cli::data_dir(arguments.data_dir)?);
    let appearance = options.appearance(&preferences.load().unwrap_or_default());
    replay::run(&arguments.files, arguments.html.as_deref(), appearance).await
}
