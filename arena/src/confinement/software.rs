//! What a confined entry may read: the system's software, and the interpreters that the teacher's
//! `PATH` leads to. Nothing that an entry says can add to it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const SYSTEM_PREFIXES: [&str; 3] = ["/usr/local", "/usr", "/"];
/// The parts of an installation that are read. Its prefix may be a home folder, which has others.
const PARTS: [&str; 8] = [
    "bin",
    "conf",
    "include",
    "lib",
    "lib64",
    "libexec",
    "pyvenv.cfg",
    "release",
];
/// The rest of `/proc` would show other processes' command lines.
const SYSTEM_PATHS: [&str; 12] = [
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
    "/home/linuxbrew/.linuxbrew",
    "/nix/store",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/usr/local/share",
    "/usr/share",
];
/// The files and folders in `/etc` whose names start with these. Others there may hold secrets.
const SETTINGS: [&str; 8] = [
    "crypto-policies",
    "java",
    "ld.so",
    "localtime",
    "nsswitch.conf",
    "passwd",
    "perl",
    "python",
];
/// Each prints where it really is, since what `PATH` finds may be a version manager's script.
/// Python also prints the one that its virtual environment was made from.
const QUESTIONS: [[&str; 3]; 3] = [
    [
        "python3",
        "-c",
        "import sys; print(sys.executable); print(sys.base_prefix + '/bin/python3')",
    ],
    ["node", "-p", "process.execPath"],
    ["ruby", "-e", "puts RbConfig.ruby"],
];

pub struct Software {
    /// These exist, and have no links in them.
    pub paths: Vec<PathBuf>,
    /// An entry's `PATH`.
    pub search_path: Vec<PathBuf>,
}

impl Software {
    pub fn find() -> Self {
        let system = SYSTEM_PREFIXES.map(PathBuf::from);
        let mut prefixes = Vec::new();
        for interpreter in interpreters() {
            prefixes.extend(interpreter.ancestors().nth(2).map(Path::to_owned));
        }
        prefixes.retain(|prefix| !system.contains(prefix));
        prefixes.extend(system);

        let mut paths = Vec::from(SYSTEM_PATHS.map(PathBuf::from));
        for prefix in &prefixes {
            paths.extend(PARTS.map(|part| prefix.join(part)));
        }
        for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if SETTINGS.iter().any(|start| name.starts_with(start)) {
                paths.push(entry.path());
            }
        }
        Self {
            paths: paths.iter().flat_map(fs::canonicalize).collect(),
            search_path: prefixes.iter().map(|prefix| prefix.join("bin")).collect(),
        }
    }
}

/// An interpreter that is not installed is left out.
fn interpreters() -> Vec<PathBuf> {
    let mut found = Vec::new();
    for [program, flag, question] in QUESTIONS {
        let mut command = Command::new(program);
        command.args([flag, question]).stdin(Stdio::null());
        if let Ok(output) = command.output() {
            found.extend(
                String::from_utf8_lossy(&output.stdout)
                    .lines()
                    .map(PathBuf::from),
            );
        }
    }
    found.extend(
        which::which("java")
            .ok()
            .and_then(|java| java.canonicalize().ok()),
    );
    found
}
