//! Imports run one way: down the workspace's list of crates, and never from a module to its parent.
#![allow(clippy::unwrap_used)]

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// From the top down.
fn crates() -> Vec<PathBuf> {
    let manifest = fs::read_to_string(root().join("Cargo.toml")).unwrap();
    let list = manifest.split("members = [").nth(1).unwrap();
    let quoted = list
        .split(']')
        .next()
        .unwrap()
        .split('"')
        .skip(1)
        .step_by(2);
    quoted.map(|folder| root().join(folder)).collect()
}

#[test]
fn a_crate_depends_only_on_those_below_it() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]);
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let crates = crates();
    let level = |folder: &Path| crates.iter().position(|one| one == folder).unwrap();
    for package in metadata["packages"].as_array().unwrap() {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        for dependency in package["dependencies"].as_array().unwrap() {
            if let Some(folder) = dependency["path"].as_str() {
                let is_below = level(Path::new(folder)) > level(manifest.parent().unwrap());
                assert!(is_below, "{} uses {folder}", package["name"]);
            }
        }
    }
}

/// The first word of each path in a `use` tree, such as `a` and `d` of `{a::{b, c}, d}`.
fn first_words(tree: &str) -> Vec<&str> {
    let mut depth = 0;
    let paths = tree.strip_prefix('{').unwrap_or(tree).split(move |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    });
    let words = paths.filter_map(|path| path.trim().split([':', ' ', '}']).next());
    words.filter(|word| !word.is_empty()).collect()
}

/// What a file takes from its parent or from its crate's root, other than their modules.
fn imports_from_above(file: &Path, source_root: &Path) -> Vec<String> {
    let mut parent = file.parent().unwrap();
    if file.ends_with("mod.rs") {
        parent = parent.parent().unwrap();
    }
    let text = fs::read_to_string(file).unwrap();
    let mut found = Vec::new();
    for (start, folder) in [("\nuse super::", parent), ("\nuse crate::", source_root)] {
        for rest in text.split(start).skip(1) {
            let words = first_words(rest.split(';').next().unwrap()).into_iter();
            let is_module = |word: &&str| {
                folder.join(word).is_dir() || folder.join(format!("{word}.rs")).is_file()
            };
            found.extend(words.filter(|word| !is_module(word)).map(String::from));
        }
    }
    found
}

/// Tests are left out, since they are about their parents.
fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if path.is_dir() {
            files.extend(source_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

#[test]
fn no_module_imports_its_parent() {
    for folder in crates().iter().filter(|folder| !folder.ends_with("tests")) {
        let source_root = folder.join("src");
        for file in source_files(&source_root) {
            let found = imports_from_above(&file, &source_root);
            assert!(
                found.is_empty(),
                "{} takes {found:?} from above",
                file.display()
            );
        }
    }
}

#[test]
fn such_an_import_would_be_found() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("child.rs");
    fs::write(
        &file,
        "\nuse crate::{\n    Config,\n    child::{A, B},\n};\nuse super::helper;",
    )
    .unwrap();
    assert_eq!(
        imports_from_above(&file, folder.path()),
        ["helper", "Config"]
    );
}
