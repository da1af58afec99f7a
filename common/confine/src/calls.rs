//! The seccomp filter. It names what is refused, and a refused call only fails: a list of what is
//! allowed, or a kill, would lock people out when their libc starts to use another call.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::mem::offset_of;

use libc::{BPF_ABS, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, c_long, seccomp_data};
use seccompiler::SeccompCmpOp::{self, Eq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
/// x32 programs have the architecture of x86-64, and this bit in the number of each call.
const X32: u32 = 0x4000_0000;
// New calls have the same number on every architecture.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
// From asm-generic, which all three of seccompiler's architectures use.
const F_SETSIG: u32 = 10;
const F_SETOWN_EX: u32 = 15;
const FIOSETOWN: u32 = 0x8901;
const SIOCSPGRP: u32 = 0x8902;

const PROGRAMS: &[c_long] = &[
    libc::SYS_execve,
    libc::SYS_execveat,
    libc::SYS_socket,
    libc::SYS_socketpair,
    libc::SYS_connect,
];
const ALWAYS: &[c_long] = &[
    // Other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_pidfd_send_signal,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_tkill,
    // Its requests pass no filter.
    libc::SYS_io_uring_setup,
    // Root's keys.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // Root owns the system's files, and Landlock does not keep an owner from opening them to all.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SYS_SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
    // Landlock covers it only from Linux 6.2 on.
    libc::SYS_truncate,
];

/// Whether a process may start programs, and make the sockets through which they do their work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Programs {
    Refused,
    Allowed,
}

pub fn restrict(programs: Programs) -> io::Result<()> {
    let filter = filter(programs).map_err(|why| io::Error::other(why.to_string()))?;
    seccompiler::apply_filter(&filter).map_err(io::Error::other)
}

#[allow(clippy::useless_conversion, reason = "`c_long` may have 32 bits")]
fn filter(programs: Programs) -> Result<BpfProgram, Box<dyn Error>> {
    let refused = PROGRAMS.iter().filter(|_| programs == Programs::Refused);
    let refused = refused.chain(ALWAYS).map(|&call| (call.into(), Vec::new()));
    let mut rules: BTreeMap<i64, _> = refused.collect();
    let by_argument: [(c_long, u8, SeccompCmpOp, u32); _] = [
        // The only mode that the store gives.
        (libc::SYS_fchmod, 1, Ne, 0o600),
        // Ctrl-C is passed on, and `abort` signals the process itself.
        (libc::SYS_kill, 1, Ne, libc::SIGINT as u32),
        (libc::SYS_tgkill, 0, Ne, std::process::id()),
        // The kernel signals whichever process is made the owner of a file.
        (libc::SYS_fcntl, 1, Eq, libc::F_SETOWN as u32),
        (libc::SYS_fcntl, 1, Eq, F_SETOWN_EX),
        (libc::SYS_ioctl, 1, Eq, FIOSETOWN),
        (libc::SYS_ioctl, 1, Eq, SIOCSPGRP),
        // A terminal makes the job in front its owner, with no such call.
        (libc::SYS_fcntl, 1, Eq, F_SETSIG),
        // It types into the caller's shell.
        (libc::SYS_ioctl, 1, Eq, libc::TIOCSTI as u32),
    ];
    for (call, argument, test, value) in by_argument {
        let when = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value.into())?;
        rules
            .entry(call.into())
            .or_default()
            .push(SeccompRule::new(vec![when])?);
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture)?;
    Ok(refusing_foreign_calls(filter.try_into()?))
}

/// seccompiler kills for a call of another architecture, and lets those of x32 through.
fn refusing_foreign_calls(filter: BpfProgram) -> BpfProgram {
    let step = |code: u32, k, jf| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let (kill, refuse) = (
        step(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS, 0),
        step(BPF_RET, REFUSE, 0),
    );
    let load = |offset: usize| step(BPF_LD | BPF_ABS, offset as u32, 0);
    let start = [
        // Unless a filter first looks at an argument, the kernel works out its answer to every call
        // in advance. That takes longer than filtering all the calls of a login.
        load(offset_of!(seccomp_data, args)),
        load(offset_of!(seccomp_data, nr)),
        step(BPF_JMP | BPF_JGE, X32, 1),
        refuse.clone(),
    ];
    let softened = |one| if one == kill { refuse.clone() } else { one };
    start
        .into_iter()
        .chain(filter.into_iter().map(softened))
        .collect()
}
