//! Lists the page's files for `page.rs` to embed, each with a compressed copy.

use std::{env, error::Error, fs, io::Write, path::PathBuf};

use flate2::{Compression, write::GzEncoder};

/// Only the type checker reads it.
const TYPES: &str = "types.js";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=page");
    let page = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("page");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut entries = Vec::new();
    for file in fs::read_dir(page)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if name == TYPES || name.starts_with('.') {
            continue;
        }
        let plain = file.path();
        let gzipped = out.join(format!("{name}.gz"));
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&fs::read(&plain)?)?;
        fs::write(&gzipped, encoder.finish()?)?;
        entries.push(format!(
            "File {{ name: {name:?}, plain: include_bytes!({plain:?}), gzipped: include_bytes!({gzipped:?}) }}"
        ));
    }
    // The same source then gives the same program, whatever the file system.
    entries.sort();
    fs::write(out.join("files.rs"), format!("&[{}]", entries.join(",\n")))?;
    Ok(())
}
