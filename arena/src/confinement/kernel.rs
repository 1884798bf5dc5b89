//! What Linux enforces. Landlock guards files and signals. It does not guard all sockets, a file's
//! mode or another process's limits, so a filter of system calls does that.

use std::{
    collections::BTreeMap,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Context;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::{
    fs::Mode,
    process::{Resource, Rlimit, getrlimit, setrlimit, umask},
    thread::{CapabilitySet, CapabilitySets, set_capabilities},
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// This version is the first that keeps signals in.
const LANDLOCK: ABI = ABI::V6;
/// Each process may have this much.
const MAX_MEMORY_BYTES: u64 = 4 << 30;
const MAX_FILE_BYTES: u64 = 256 << 20;

const REFUSED_CALLS: [i64; 14] = [
    // These reach the network, and the teacher's services and keys.
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_shmat,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // These would let a child outlive its game.
    libc::SYS_setpgid,
    libc::SYS_setsid,
    // These can slow a rival down.
    libc::SYS_ioprio_set,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_setpriority,
];
/// These change a file's owner, times or attributes. They succeed and do nothing, since ordinary
/// programs make them whenever they copy a file.
const IGNORED_CALLS: &[i64] = &[
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_FCHMODAT2,
    SYS_SETXATTRAT,
    SYS_REMOVEXATTRAT,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];
/// These change a mode, which is the argument at the index beside each. They are ignored too,
/// except for the one mode with which a linker makes its output executable.
const MODE_CALLS: &[(i64, u8)] = &[
    (libc::SYS_fchmod, 1),
    (libc::SYS_fchmodat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, 1),
];
const LINKERS_MODE: u64 = 0o700;
// libc does not have these for every target, though their numbers are the same on all.
const SYS_FCHMODAT2: i64 = 452;
const SYS_SETXATTRAT: i64 = 463;
const SYS_REMOVEXATTRAT: i64 = 466;
/// On x86-64, each call can also be made with this added to its number.
const X32_BIT: i64 = 0x4000_0000;

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

pub fn check() -> anyhow::Result<()> {
    let created = empty_ruleset().ok();
    created.context("that needs Linux 6.12 or later, with Landlock")?;
    Ok(())
}

/// Returns only if that fails.
pub fn exec_confined(mut command: Command, own: &Path, readable: &[PathBuf]) -> anyhow::Result<()> {
    let everything = AccessFs::from_all(LANDLOCK);
    let read = AccessFs::from_read(LANDLOCK);
    empty_ruleset()?
        .add_rules(path_beneath_rules(
            [own, Path::new("/dev/null")],
            everything,
        ))?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .restrict_self()?;

    // A teacher may be root.
    let none = CapabilitySet::empty();
    let capabilities = CapabilitySets {
        effective: none,
        permitted: none,
        inheritable: none,
    };
    set_capabilities(None, capabilities)?;
    limit(Resource::Data, MAX_MEMORY_BYTES)?;
    limit(Resource::Fsize, MAX_FILE_BYTES)?;
    limit(Resource::Core, 0)?;
    umask(Mode::RWXG | Mode::RWXO);
    filter(refused_calls()?, libc::EPERM.cast_unsigned())?;
    filter(ignored_calls()?, 0)?;
    Err(command.exec().into())
}

fn empty_ruleset() -> Result<RulesetCreated, landlock::RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()
}

fn limit(resource: Resource, most: u64) -> rustix::io::Result<()> {
    let most = Some(most.min(getrlimit(resource).maximum.unwrap_or(most)));
    let limits = Rlimit {
        current: most,
        maximum: most,
    };
    setrlimit(resource, limits)
}

fn refused_calls() -> anyhow::Result<Rules> {
    let mut rules = Rules::from(REFUSED_CALLS.map(|call| (call, Vec::new())));
    let is_for_another_process = when(0, SeccompCmpOp::Ne, 0)?;
    rules.insert(libc::SYS_prlimit64, is_for_another_process);
    // Such a pair can send to any socket that has a path. The mask takes in SOCK_RAW, which is alike.
    let is_for_datagrams = when(1, SeccompCmpOp::MaskedEq(0xe), libc::SOCK_DGRAM as u64)?;
    rules.insert(libc::SYS_socketpair, is_for_datagrams);
    Ok(rules)
}

fn ignored_calls() -> anyhow::Result<Rules> {
    let mut rules = Rules::from_iter(IGNORED_CALLS.iter().map(|&call| (call, Vec::new())));
    for &(call, mode) in MODE_CALLS {
        rules.insert(call, when(mode, SeccompCmpOp::Ne, LINKERS_MODE)?);
    }
    Ok(rules)
}

fn when(argument: u8, comparison: SeccompCmpOp, value: u64) -> anyhow::Result<Vec<SeccompRule>> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?;
    Ok(vec![SeccompRule::new(vec![condition])?])
}

/// From now on, the calls that match do nothing but return this error. An error of 0 is a success.
fn filter(mut rules: Rules, errno: u32) -> anyhow::Result<()> {
    for (call, conditions) in rules.clone() {
        rules.insert(call | X32_BIT, conditions);
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    let on_match = SeccompAction::Errno(errno);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, on_match, architecture)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
