//! The commands that compile a program in C, C++ or Java, and that run what comes of it.

use std::{ffi::OsString, path::Path};

use regex_lite::Regex;

use super::{
    search::contents,
    source::{Source, extension_of, is_compiled},
};

const OUTPUT: &str = "./.compiled";

/// Both commands are run in the program's folder.
pub struct Build {
    pub compile: Vec<OsString>,
    pub run: Vec<OsString>,
}

/// None means that the program runs as it is.
pub fn build_for(program: &Source) -> Option<Build> {
    let compiler: &[&str] = match extension_of(&program.path).as_str() {
        "java" => return java_build(program),
        "c" => &["cc", "-O2"],
        "cpp" | "cc" => &["c++", "-O2", "-std=c++20"],
        _ => return None,
    };
    let output = format!("{OUTPUT}.exe");
    let mut compile = words(compiler);
    compile.extend(files_of(program));
    compile.extend(words(&["-lm", "-o", &output]));
    Some(Build {
        compile,
        run: words(&[&output]),
    })
}

/// Java runs a file whose class has another name, and refuses to compile it.
fn java_build(program: &Source) -> Option<Build> {
    let text = program.unmarked_text();
    let class = program.path.file_stem()?.to_str()?;
    let declaration = format!(r"class\s+{}\b", regex_lite::escape(class));
    Regex::new(&declaration).ok()?.find(text)?;
    let full_name = match Regex::new(r"(?m)^\s*package\s+([\w.]+)")
        .ok()?
        .captures(text)
    {
        Some(package) => format!("{}.{class}", &package[1]),
        None => class.into(),
    };
    let mut compile = words(&["javac", "-encoding", "UTF-8", "-d", OUTPUT]);
    compile.extend(files_of(program));
    Some(Build {
        compile,
        run: words(&["java", "-cp", OUTPUT, &full_name]),
    })
}

/// Lists the program, and the helpers in its language that are beside it.
fn files_of(program: &Source) -> Vec<OsString> {
    let beside = program
        .path
        .parent()
        .and_then(|folder| contents(folder).ok());
    let is_helper = |path: &Path| {
        let is_test = path.to_string_lossy().ends_with("Test.java");
        let is_alike = is_compiled(path) && extension_of(path) == extension_of(&program.path);
        is_alike && !is_test && Source::read(path).is_ok_and(|source| !source.is_program())
    };
    let mut paths = beside.unwrap_or_default();
    paths.retain(|path| *path == program.path || is_helper(path));
    let names = paths.iter().filter_map(|path| path.file_name());
    names.map(|name| Path::new(".").join(name).into()).collect()
}

fn words(words: &[&str]) -> Vec<OsString> {
    words.iter().map(OsString::from).collect()
}
