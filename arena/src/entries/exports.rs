//! A class as Canvas, Moodle, Blackboard or GitHub Classroom exports it: which files are whose, and
//! what each student is called.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex_lite::Regex;

use crate::launch::{Part, source::extension_of};

/// Each matches one system's name for a file. `id` tells students of one name apart.
const PATTERNS: [&str; 3] = [
    // Moodle has "Ada King_51_assignsubmission_file_", with the file after that or inside it.
    r"^(?<name>.+)_(?<id>\d+)_assignsubmission_[a-z]+_?(?<file>.*)$",
    // Blackboard has "Snake_aking_attempt_2026-03-01-09-30-00_bot.py", and a receipt with no file's name.
    r"^(?<name>.+)_attempt_(?<attempt>\d{4}(?:-\d\d){5})_?(?<file>.*)$",
    // Canvas has "kingada_LATE_51_9001_bot-1.py", in which "-1" marks a file that was handed in again.
    r"^(?<name>[^_]+)(?:_(?i:late))?_(?<id>\d+)_\d{3,}_(?<file>.+?)(?:-\d+)?(?<extension>\.\w+)?$",
];
static EXPORTED: LazyLock<[Regex; 3]> =
    LazyLock::new(|| PATTERNS.map(|pattern| Regex::new(pattern).expect("it is valid")));
const GAPS: [char; 4] = ['-', '_', ' ', '.'];
/// A teacher may keep files of these kinds among the entries, and they say nothing of the names.
const PAPERWORK: [&str; 7] = ["csv", "docx", "html", "md", "pdf", "txt", "xlsx"];

#[derive(Default)]
pub struct Student {
    pub name: String,
    pub parts: Vec<Part>,
    /// Only a student's last attempt is kept.
    attempt: String,
}

pub fn students(paths: &[PathBuf]) -> Vec<Student> {
    let patterns = patterns_for(paths);
    let mut by_key = BTreeMap::<String, Student>::new();
    for path in paths {
        let (key, found) = read_name(path, patterns);
        let student = by_key.entry(key).or_default();
        if student.parts.is_empty() || found.attempt > student.attempt {
            *student = found;
        } else if found.attempt == student.attempt {
            student.parts.extend(found.parts);
        }
    }
    let mut students = Vec::from_iter(by_key.into_values());
    students.sort_by_key(|student| student.parts[0].path.clone());
    drop_shared_words(&mut students);
    students
}

/// A class that names its files like `lab_4_20231234_ada.py` fits Canvas's pattern by chance. It
/// shows itself in that they would all be one student's.
fn patterns_for(paths: &[PathBuf]) -> &'static [Regex] {
    let [others @ .., canvas] = &*EXPORTED;
    let key_of = |path: &PathBuf| {
        let found = canvas.captures(path.file_name()?.to_str()?)?;
        Some([&found["name"], &found["id"]].join("/"))
    };
    let keys = Vec::from_iter(paths.iter().filter_map(key_of));
    if keys.len() > 1 && keys.iter().all(|key| *key == keys[0]) {
        return others;
    }
    &*EXPORTED
}

/// Gives the student whose file or folder this is, after a key that only their others have too.
fn read_name(path: &Path, patterns: &[Regex]) -> (String, Student) {
    let whole = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(found) = patterns.iter().find_map(|pattern| pattern.captures(&whole)) else {
        let stem = path.file_stem().filter(|_| !path.is_dir());
        let name = stem.map_or(whole.clone(), |stem| stem.to_string_lossy());
        let student = Student {
            name: name.into(),
            parts: vec![Part::of(path)],
            attempt: String::new(),
        };
        return (whole.into(), student);
    };
    let field = |name| found.name(name).map_or("", |text| text.as_str());
    let mut part = Part::of(path);
    if !field("file").is_empty() && !field("file").starts_with('.') {
        part.name = [field("file"), field("extension")].concat().into();
    }
    let student = Student {
        name: field("name").into(),
        parts: vec![part],
        attempt: field("attempt").into(),
    };
    (format!("{}/{}", field("name"), field("id")), student)
}

/// Takes off the words that every name starts or ends with, and leaves each at least one.
fn drop_shared_words(students: &mut [Student]) {
    let is_paperwork = |part: &Part| PAPERWORK.contains(&extension_of(&part.path).as_str());
    let mut names: Vec<&mut String> = students
        .iter_mut()
        .filter(|student| !student.attempt.is_empty() || !student.parts.iter().all(is_paperwork))
        .map(|student| &mut student.name)
        .collect();
    while drop_if_shared(&mut names, |name| name.split_once(GAPS)) {}
    while drop_if_shared(&mut names, |name| {
        name.rsplit_once(GAPS).map(|(rest, word)| (word, rest))
    }) {}
}

/// `split` gives the word at one end of a name, and the rest. Returns whether all had the same word.
fn drop_if_shared(names: &mut [&mut String], split: fn(&str) -> Option<(&str, &str)>) -> bool {
    let word_of = |name: &str| {
        let (word, _) = split(name).filter(|(_, rest)| !rest.is_empty())?;
        Some(word.to_lowercase())
    };
    let [first, _, ..] = &names[..] else {
        return false;
    };
    let shared = word_of(first);
    let is_one_name = names.iter().all(|name| name.eq_ignore_ascii_case(first));
    if shared.is_none() || is_one_name || names.iter().any(|name| word_of(name) != shared) {
        return false;
    }
    for name in names {
        **name = split(name).unwrap_or_default().1.into();
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class(files: &[&str]) -> Vec<String> {
        let describe = |student: &Student| {
            let files =
                Vec::from_iter(student.parts.iter().map(|part| part.name.to_string_lossy()));
            format!("{}: {}", student.name, files.join(" "))
        };
        let paths = Vec::from_iter(files.iter().map(PathBuf::from));
        students(&paths).iter().map(describe).collect()
    }

    #[test]
    fn canvas_files_are_gathered_by_student_and_get_their_names_back() {
        let files = [
            "kingada_LATE_51_9001_bot-1.py",
            "kingada_LATE_51_9002_my_helper.py",
            "kingada_52_9003_bot.zip",
        ];
        assert_eq!(
            class(&files),
            ["kingada: bot.zip", "kingada: bot.py my_helper.py"]
        );
    }

    #[test]
    fn names_that_only_look_like_canvas_stay_apart() {
        let files = ["lab_4_2026_ada.py", "lab_4_2026_bo.py", "notes.md"];
        assert_eq!(
            class(&files),
            [
                "ada: lab_4_2026_ada.py",
                "bo: lab_4_2026_bo.py",
                "notes: notes.md"
            ]
        );
    }

    #[test]
    fn a_moodle_name_loses_its_number() {
        let files = [
            "Ada King_51_assignsubmission_file_a.py",
            "Ada King_51_assignsubmission_file_b.py",
            "Bo Li_7_assignsubmission_file_c.js",
        ];
        assert_eq!(class(&files), ["Ada King: a.py b.py", "Bo Li: c.js"]);
    }

    #[test]
    fn only_the_last_attempt_on_blackboard_counts() {
        let files = [
            "Lab 4_ada_attempt_2026-03-01-09-30-00_old.py",
            "Lab 4_ada_attempt_2026-03-02-09-30-00_new.py",
            "Lab 4_bo_attempt_2026-03-01-10-00-00_bot.c",
        ];
        assert_eq!(class(&files), ["ada: new.py", "bo: bot.c"]);
    }

    #[test]
    fn shared_words_go_from_both_ends_but_no_name_is_emptied() {
        let names = |files| {
            Vec::from_iter(
                class(files)
                    .iter()
                    .map(|line| line.split(':').next().unwrap().to_owned()),
            )
        };
        assert_eq!(
            names(&[
                "grades.csv",
                "snake-bot-ada-k-main.zip",
                "Snake-Bot-bo-main.zip"
            ]),
            ["bo", "grades", "ada-k"]
        );
        assert_eq!(names(&["team.py", "team-b.py"]), ["team-b", "team"]);
        assert_eq!(names(&["snake-bot-ada.py"]), ["snake-bot-ada"]);
    }
}
