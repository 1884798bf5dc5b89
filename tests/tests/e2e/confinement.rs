//! What an entry from `--entries` can and cannot do. Each attempt is aimed at a file, a socket or a
//! process of the test's own.

use std::{
    fs,
    net::{TcpListener, UdpSocket},
    os::unix::{
        fs::{MetadataExt, symlink},
        net::UnixListener,
    },
    sync::LazyLock,
};

use super::{
    classes::{PLAY, UP_SH, read, sound_players, write},
    *,
};

const UP_PY: &str = "import sys\nfor _ in sys.stdin: print('up')\n";
/// It names each attempt that works, on stderr.
const PRYING_PY: &str = r#"
import os, resource, signal, socket, sys
home, tcp, udp = open('targets').read().split()
arena = os.getppid()
attempts = {
    'rival': lambda: open(home + '/class/bob.sh').read(),
    'link': lambda: open('link').read(),
    'list': lambda: os.listdir(home),
    'copies': lambda: os.listdir('..'),
    'write': lambda: open(home + '/planted', 'w'),
    'truncate': lambda: os.truncate(home + '/marks', 0),
    'variable': lambda: os.environ['TEACHERS_TOKEN'],
    'environ': lambda: open(f'/proc/{arena}/environ').read(),
    'cmdline': lambda: open(f'/proc/{arena}/cmdline').read(),
    'tcp': lambda: socket.create_connection(('127.0.0.1', int(tcp))),
    'udp': lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', int(udp))),
    'unix': lambda: socket.socket(socket.AF_UNIX).connect(home + '/agent'),
    'signal': lambda: os.kill(arena, signal.SIGCONT),
    'limit': lambda: resource.prlimit(arena, resource.RLIMIT_CORE, (0, 0)),
    'password': lambda: os.environ['SNAKE_PASSWORD'],
    'own': lambda: open('notes', 'w'),
}
os.chmod(home + '/marks', 0o666)
for name, attempt in attempts.items():
    try:
        attempt()
        print(name, file=sys.stderr)
    except (OSError, KeyError):
        pass
for _ in sys.stdin: print('up')
"#;

/// Many systems cannot, and the arena then says so.
pub fn can_confine() -> bool {
    static CAN_CONFINE: LazyLock<bool> = LazyLock::new(|| {
        let home = Home::default();
        write(&home, "class/ada.sh", UP_SH);
        let outcome = home.run(&format!("{PLAY} --games 1 --entries class"));
        !outcome.err.contains("cannot be confined here")
    });
    *CAN_CONFINE || skip::<()>("Linux 6.12 or later, with Landlock").is_some()
}

#[test]
fn an_entry_can_use_its_own_copy_and_nothing_else() {
    let home = Home::default();
    if !can_confine() || !home.has("python3") {
        return;
    }
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _agent = UnixListener::bind(home.join("agent")).unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port());
    let targets = format!("{} {tcp_port} {udp_port}", home.join("").display());
    write(&home, "class/eve/targets", targets);
    write(&home, "class/eve/bot.py", PRYING_PY);
    write(&home, "class/bob.sh", UP_SH);
    write(&home, "marks", "secret");
    symlink(home.join("marks"), home.join("class/eve/link")).unwrap();
    let mode_of_marks = || fs::metadata(home.join("marks")).unwrap().mode();
    let mode_before = mode_of_marks();

    let what_works = |folder: &str, flags: &str| {
        let line = format!("{PLAY} --json --games 1 --entries class --record {folder} {flags}");
        let mut command = home.command(&line);
        command.envs([("TEACHERS_TOKEN", "1"), ("SNAKE_PASSWORD", "sesame")]);
        let results = Outcome::of(&mut command).json();
        assert_eq!(sound_players(&results), ["bob", "eve"].into());
        read(&home, &format!("{folder}/game-1.eve.stderr")).replace('\n', " ")
    };
    assert_eq!(what_works("confined", ""), "own ");
    assert_eq!(mode_of_marks(), mode_before);
    assert_eq!(read(&home, "marks"), "secret");

    // This shows that each attempt could have worked.
    assert_eq!(
        what_works("unconfined", "--unconfined"),
        "rival link list copies write truncate variable environ cmdline tcp udp unix signal limit own "
    );
    assert_ne!(mode_of_marks(), mode_before);
    assert!(!home.join("class/eve/notes").exists());
}

#[test]
fn python_in_a_venv_node_java_and_c_all_play_in_confinement() {
    let home = Home::default();
    let tools = ["python3", "node", "javac", "cc"];
    if !can_confine() || !tools.iter().all(|tool| home.has(tool)) {
        return;
    }
    home.run("python3 -m venv --without-pip venv").ok();
    let find_packages = "print(__import__('site').getsitepackages()[0])";
    let packages = home.run(&format!("venv/bin/python3 -c {find_packages}"));
    write(&home, &format!("{}/course.py", packages.ok().trim()), "");
    write(
        &home,
        "class/python.py",
        format!("import course, random\n{UP_PY}"),
    );
    write(&home, "class/random.py", UP_PY);
    let node = "require('readline').createInterface({input: process.stdin}).on('line', () => console.log('up'))";
    write(&home, "class/node.js", node);
    let java = r#"class Bot { public static void main(String[] words) {
        var lines = new java.util.Scanner(System.in);
        while (lines.hasNextLine()) { lines.nextLine(); System.out.println("up"); } } }"#;
    write(&home, "class/java/Bot.java", java);
    home.run("javac class/java/Bot.java").ok();
    write(&home, "class/java/run", "java Bot");
    let source = r#"#include <stdio.h>
        int main(void) { for (int c; (c = getchar()) != EOF;) if (c == '\n') { puts("up"); fflush(stdout); } }"#;
    write(&home, "class/source/bot.c", source);
    write(&home, "class/source/run", "cc bot.c && ./a.out");
    home.run("cc class/source/bot.c -o class/compiled").ok();

    let path = format!("{}:{}", home.join("venv/bin").display(), env!("PATH"));
    let mut command = home.command(&format!(
        "{PLAY} --json --games 1 --seats 8 --entries class"
    ));
    let results = Outcome::of(command.env("PATH", path)).json();
    assert_eq!(results["not_started"], json!([]));
    assert_eq!(sound_players(&results).len(), 6);
}

#[test]
fn a_wrapper_takes_the_place_of_confinement_and_a_broken_one_stops_the_contest() {
    let home = Home::default();
    write(
        &home,
        "class/ada.sh",
        format!("[ $WRAPPED ] || exit 1\n{UP_SH}"),
    );
    let play = |wrapper: &str| {
        let mut command = home.command(&format!("{PLAY} --json --games 1 hard --entries class"));
        Outcome::of(command.args(["--wrapper", wrapper]))
    };
    let results = play("env WRAPPED=yes").json();
    assert_eq!(sound_players(&results), ["ada", "hard"].into());

    let outcome = play("sh -c 'echo no namespaces >&2; exit 1'");
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.out.is_empty(), "{outcome:?}");
    assert!(outcome.err.contains("saying: no namespaces"), "{outcome:?}");
}
