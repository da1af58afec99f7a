//! Sheds what this process inherited. Under `su`, the user who is being checked chose it.

#![allow(unsafe_code)]

use std::fs::File;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::{io, mem, ptr};

use libc::{RLIM_INFINITY, c_int};
use mousedyn_console::tty::Tty;
use mousedyn_flow::seat::{Error, cannot};

// The unwinder is linked in, since loading libgcc_s for it would slow every login.
#[cfg(target_env = "gnu")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

/// For the signal handler.
static SOCKET: AtomicI32 = AtomicI32::new(-1);
static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// Gives the socket to the module, which came as standard output.
pub fn isolate() -> io::Result<UnixStream> {
    // SAFETY: nothing in this process owns a descriptor above 2 yet, and no pointer is read.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        // This fails under the socket's unit, where the process has none of a caller's groups.
        libc::setgroups(0, ptr::null());
        // With the caller's real uid, the caller could stop it at a moment of their choosing.
        if libc::geteuid() == 0 && (libc::setuid(0) != 0 || libc::setgid(0) != 0) {
            return Err(io::Error::last_os_error());
        }
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::umask(0o077);
    }
    lift_limits();
    let socket = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    socket.peer_addr()?;
    std::env::set_current_dir("/")?;
    // Whatever a library prints must not be taken for a message.
    let nowhere = File::open("/")?;
    // SAFETY: both descriptors are open, and nothing else owns standard output.
    unsafe { libc::dup2(nowhere.as_raw_fd(), libc::STDOUT_FILENO) };
    SOCKET.store(socket.as_raw_fd(), Ordering::Relaxed);
    take_signals();
    Ok(socket)
}

/// A limit that cannot be lifted fails later, where it is met.
fn lift_limits() {
    for (resource, least) in [
        (libc::RLIMIT_AS, RLIM_INFINITY),
        (libc::RLIMIT_CPU, RLIM_INFINITY),
        (libc::RLIMIT_DATA, RLIM_INFINITY),
        (libc::RLIMIT_FSIZE, RLIM_INFINITY),
        (libc::RLIMIT_NOFILE, 1024),
        (libc::RLIMIT_STACK, 8 << 20),
    ] {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointer is to a live `rlimit`.
        unsafe {
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_cur.max(least);
            limit.rlim_max = limit.rlim_max.max(least);
            libc::setrlimit(resource, &limit);
        }
    }
}

/// No signal that can be caught may end or stop the process while it has the console.
fn take_signals() {
    let handler = hang_up as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: the handler calls only what is safe in one, and zeroes are an empty signal set.
    unsafe {
        // With no SA_RESTART, a signal also ends the wait in `come_to_front`.
        let action = libc::sigaction {
            sa_sigaction: handler,
            ..mem::zeroed()
        };
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        for signal in [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU, libc::SIGXFSZ] {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
    }
}

/// Makes it seem that the module has gone, which ends any task or prompt in good order.
extern "C" fn hang_up(_: c_int) {
    SIGNALLED.store(true, Ordering::Relaxed);
    // SAFETY: `shutdown` is safe in a signal handler, and takes no pointer.
    unsafe { libc::shutdown(SOCKET.load(Ordering::Relaxed), libc::SHUT_RD) };
}

/// Fails for a job that is not in front. With `waits`, the kernel first stops the job until it is,
/// as it stops any that wants the terminal, unless no shell is left to bring it there.
pub fn come_to_front(tty: &Tty, waits: bool) -> Result<(), Error> {
    if waits && !tty.is_in_front() {
        // SAFETY: the descriptor is open, and none of the calls takes a pointer.
        unsafe {
            libc::signal(libc::SIGTTOU, libc::SIG_DFL);
            libc::tcdrain(tty.as_fd().as_raw_fd());
            libc::signal(libc::SIGTTOU, libc::SIG_IGN);
        }
    }
    match tty.is_in_front() {
        _ if was_signalled() => Err(Error::Interrupted),
        true => Ok(()),
        false => Err(cannot("use the terminal")(io::Error::other(
            "another job is in front",
        ))),
    }
}

/// Sends SIGINT to a process, or with 0 to this one's whole job.
pub fn interrupt(pid: i32) {
    // SAFETY: it takes no pointer.
    unsafe { libc::kill(pid, libc::SIGINT) };
}

pub fn was_signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

/// Connects to the log now, since a confined process can make no socket.
pub fn open_log() {
    // SAFETY: with a null pointer, libc keeps the program's own name.
    unsafe { libc::openlog(ptr::null(), libc::LOG_NDELAY, libc::LOG_AUTHPRIV) };
}

/// For when the module cannot log a line, or cannot be trusted to.
pub fn syslog(priority: u8, line: &str) {
    let line = std::ffi::CString::new(line).unwrap_or_default();
    let priority = libc::LOG_AUTHPRIV | c_int::from(priority);
    // SAFETY: the format takes exactly the one C string given.
    unsafe { libc::syslog(priority, c"pam_mousedyn: %s".as_ptr(), line.as_ptr()) };
}
