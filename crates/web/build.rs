//! Lists the page's files for `page.rs` to embed, each with a compressed copy, and joins the replay's
//! modules into one script.

use std::{
    env,
    error::Error,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use regex_lite::Regex;

/// Only the type checker reads it.
const TYPES: &str = "types.js";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=page");
    println!("cargo::rerun-if-changed=replay");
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

    let mut script = String::from("\"use strict\";\nconst modules = {};\n");
    bundle(Path::new("replay/main.js"), &mut script)?;
    fs::write(out.join("replay.js"), script)?;
    Ok(())
}

/// Adds a module to the script as a function, after those that it imports. A page that is opened as a
/// file cannot import anything. Returns the expression for what the module exports.
fn bundle(module: &Path, script: &mut String) -> Result<String, Box<dyn Error>> {
    let name = module.file_name().unwrap_or_default();
    let reference = format!("modules[{name:?}]");
    if script.contains(&reference) {
        return Ok(reference);
    }
    let source = fs::read_to_string(module)?;
    let import = Regex::new(r#"(?m)^import (?:\* as )?([^;]+) from "(.+)";"#)?;
    let export = Regex::new(r"(?m)^export ((?:async )?\w+ (\w+))")?;
    let mut body = export.replace_all(&source, "$1").into_owned();
    for statement in import.captures_iter(&source) {
        let imported = bundle(&module.with_file_name(&statement[2]), script)?;
        body = body.replace(
            &statement[0],
            &format!("const {} = {imported};", &statement[1]),
        );
    }
    let names = Vec::from_iter(
        export
            .captures_iter(&source)
            .map(|found| found[2].to_owned()),
    );
    let names = names.join(", ");
    *script += &format!("{reference} = (() => {{\n{body}\nreturn {{ {names} }};\n}})();\n");
    Ok(reference)
}
