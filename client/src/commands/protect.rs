//! `protect`.

use std::{path::Path, sync::Arc};

use snake_cli::{print, warn};
use snake_protocol::{Name, require};

use super::arguments::Arguments;
use crate::{
    app::game::narration::describe_protection,
    json,
    link::{Credentials, Endpoint, ProtectedName},
};

pub async fn run(
    mut endpoint: Endpoint,
    name: Name,
    arguments: &Arguments,
    data_dir: &Path,
) -> anyhow::Result<()> {
    require!(
        endpoint.is_remote(),
        "a name is protected on a server; name one with --server"
    );
    // The key plays no part here, and a file of codes that cannot be used is reported below.
    let (credentials, _) = Credentials::load(data_dir, arguments.name_code.clone());
    endpoint.credentials = Some(Arc::new(credentials));
    let ProtectedName { code, problem } = endpoint.protect(name.clone(), None).await?;
    if let Some(problem) = problem {
        warn(format_args!(
            "warning: write the code down, since this device cannot remember it: {problem:#}"
        ));
    }
    if arguments.json {
        print(json::protected_name(&name, &code))
    } else {
        print(describe_protection(&name, &code))
    }
}
