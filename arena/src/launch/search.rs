//! Finds the program in a folder, as a student may have arranged it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};

use super::source::{EXTENSIONS, Source, is_run};

/// Editors, archives and tools leave these in a folder, besides names that start with a dot.
const LITTER: [&str; 6] = [
    "__macosx",
    "__pycache__",
    "desktop.ini",
    "thumbs.db",
    "node_modules",
    "venv",
];
/// These build or test a project, and are not its program.
const TOOLS: [&str; 6] = [
    "conftest",
    "gradle-wrapper",
    "gradlew",
    "mvnw",
    "setup",
    "test",
];
const MAX_DEPTH: usize = 8;
/// The best name is first.
const USUAL_NAMES: [&str; 3] = ["run", "main", "bot"];
/// A program that gives no answer, and has any of these in it, is waiting for HTTP.
const SIGNS_OF_A_SERVER: [&str; 7] = [
    "apiversion",
    "\"/move",
    "'/move",
    "HTTPServer",
    "createServer",
    "app.run(",
    ".listen(",
];

/// Lists what is in a folder, in order of name and without the litter.
pub fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && !LITTER.contains(&name.as_str()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Lists the files at each depth, from the top. A link counts only if it stays inside the folder.
pub fn files_by_depth(folder: &Path) -> io::Result<Vec<Vec<PathBuf>>> {
    let root = folder.canonicalize()?;
    let is_inside = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| real.starts_with(&root))
    };
    let mut levels = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while !folders.is_empty() && levels.len() < MAX_DEPTH {
        let mut paths = Vec::new();
        for folder in &folders {
            paths.extend(contents(folder)?);
        }
        folders = paths
            .extract_if(.., |path| path.is_dir() && !path.is_symlink())
            .collect();
        paths.retain(|path| path.is_file() && is_inside(path));
        levels.push(paths);
    }
    Ok(levels)
}

/// Finds the program that is nearest the top. None means that the folder has no program at all.
pub fn program_in(folder: &Path) -> anyhow::Result<Option<Source>> {
    let mut undecided = Vec::new();
    let mut tools = Vec::new();
    for files in files_by_depth(folder).context("its folder cannot be read")? {
        let mut programs = Vec::from_iter(files.iter().filter_map(|path| Source::read(path).ok()));
        programs.retain(|source| source.is_program() || is_run(&source.path));
        tools.extend(programs.extract_if(.., |source| is_tool(source)));
        let mut likeliest = keep_likeliest(programs);
        if let [only] = &likeliest[..]
            && (undecided.is_empty() || USUAL_NAMES.contains(&stem_of(only).as_str()))
        {
            return Ok(likeliest.pop());
        }
        if undecided.is_empty() {
            undecided = likeliest;
        }
    }
    if undecided.is_empty() && tools.len() < 2 {
        return Ok(tools.pop());
    }
    let names = Vec::from_iter(undecided.iter().chain(&tools).map(Source::name));
    bail!(
        "its folder has several programs ({}); call the right one main or bot",
        names.join(", ")
    )
}

pub fn no_program() -> anyhow::Error {
    anyhow::anyhow!("it has no file called run, and no program that ends in {EXTENSIONS}")
}

fn stem_of(source: &Source) -> String {
    source
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn is_tool(source: &Source) -> bool {
    let stem = stem_of(source);
    TOOLS.contains(&stem.as_str()) || stem.starts_with("test_") || stem.ends_with(".test")
}

/// Keeps those with the best of the usual names, or else those that no other one imports.
fn keep_likeliest(mut programs: Vec<Source>) -> Vec<Source> {
    if programs.iter().any(|source| is_run(&source.path)) {
        programs.retain(|source| is_run(&source.path));
    }
    let stems = Vec::from_iter(programs.iter().map(stem_of));
    if let Some(best) = USUAL_NAMES
        .iter()
        .find(|name| stems.iter().any(|stem| stem == *name))
    {
        programs.retain(|source| stem_of(source) == *best);
        return programs;
    }
    let imported = Vec::from_iter(programs.iter().flat_map(imported_words));
    let is_helper = |source: &Source| imported.contains(&stem_of(source));
    if !programs.iter().all(is_helper) {
        programs.retain(|source| !is_helper(source));
    }
    programs
}

fn imported_words(source: &Source) -> Vec<String> {
    let text = source.unmarked_text().to_lowercase();
    let imports = text
        .lines()
        .filter(|line| line.contains("import") || line.contains("require"));
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let words = imports.flat_map(|line| line.split(is_gap));
    words
        .filter(|word| *word != stem_of(source))
        .map(String::from)
        .collect()
}

/// Reads the program, and with `has_own_folder` the others beside it.
pub fn looks_like_a_server(program: &Source, has_own_folder: bool) -> bool {
    let folder = program.path.parent().filter(|_| has_own_folder);
    let paths = folder
        .and_then(|folder| contents(folder).ok())
        .unwrap_or_default();
    let helpers = Vec::from_iter(paths.iter().filter_map(|path| Source::read(path).ok()));
    let mut sources = helpers
        .iter()
        .filter(|source| source.is_program())
        .chain([program]);
    sources.any(|source| {
        SIGNS_OF_A_SERVER
            .iter()
            .any(|sign| source.unmarked_text().contains(sign))
    })
}
