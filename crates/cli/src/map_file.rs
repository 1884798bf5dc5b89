//! A map in a file.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::Path,
};

use snake_protocol::{Invalid, Map, require};

const MAX_FILE_BYTES: u64 = 1 << 20;

fn built_in_names() -> String {
    let names: Vec<String> = Map::built_in().iter().map(Map::to_string).collect();
    names.join(", ")
}

pub fn read(path: &Path) -> Result<Map, Invalid> {
    let shown = path.display();
    let bytes = read_start(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Invalid(format!(
            "there is no map or file called {shown}; the maps are {}",
            built_in_names()
        )),
        _ => Invalid(format!("cannot read the map {shown}: {error}")),
    })?;
    require!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "{shown} is too large: a map file is at most 1 MiB"
    );
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    Map::from_drawing(&title, &text).map_err(|why| Invalid(format!("{shown}: {why}")))
}

/// One byte more than is allowed, if there are that many.
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
