//! `pam-client FOLDER SERVICE USER STEP...` drives real libpam, and prints each step's result.
//!
//! Steps are `auth`, `silent-auth`, `setcred`, `session`, `user=NAME`, `ruser=NAME`,
//! `rhost=NAME`, `tty=NAME`, `alarm=SECONDS`, `answer=TEXT` for the next prompt, `run=COMMAND` and `usage`. A number
//! in front, as in `1000*auth`, repeats a step on a fresh handle each time.
//!
//! Others make it an awkward host: `think=SECONDS` before each answer, `thread`, `fork`,
//! `sigchld=ignore`, `sigchld=reap` and `kill-children`.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::process::Command;
use std::{fs, ptr};

const PAM_SILENT: c_int = 0x8000;
const PAM_ESTABLISH_CRED: c_int = 2;
const PAM_CONV_ERR: c_int = 19;

#[repr(C)]
struct Message {
    style: c_int,
    text: *const c_char,
}

#[repr(C)]
struct Response {
    text: *mut c_char,
    code: c_int,
}

#[repr(C)]
struct Conversation {
    converse: unsafe extern "C" fn(
        c_int,
        *const *const Message,
        *mut *mut Response,
        *mut c_void,
    ) -> c_int,
    data: *mut c_void,
}

#[link(name = "pam")]
unsafe extern "C" {
    fn pam_start_confdir(
        service: *const c_char,
        user: *const c_char,
        conversation: *const Conversation,
        folder: *const c_char,
        handle: *mut *mut c_void,
    ) -> c_int;
    fn pam_authenticate(handle: *mut c_void, flags: c_int) -> c_int;
    fn pam_setcred(handle: *mut c_void, flags: c_int) -> c_int;
    fn pam_open_session(handle: *mut c_void, flags: c_int) -> c_int;
    fn pam_set_item(handle: *mut c_void, item: c_int, value: *const c_char) -> c_int;
    fn pam_end(handle: *mut c_void, status: c_int) -> c_int;
}

thread_local! {
    static ANSWERS: RefCell<VecDeque<CString>> = RefCell::default();
    static THINKING: Cell<Option<u32>> = Cell::default();
}

struct Handle(*mut c_void);

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let ([folder, service, user], steps) = arguments.split_first_chunk().expect("three arguments");
    let start = || Handle::start(folder, service, user);
    let handle = start();
    for step in steps {
        match step.split_once('*') {
            Some((times, step)) => {
                (0..times.parse().unwrap()).for_each(|_: u32| start().step(step))
            }
            None => handle.step(step),
        }
    }
}

impl Handle {
    fn start(folder: &str, service: &str, user: &str) -> Self {
        let [folder, service, user] =
            [folder, service, user].map(|text| CString::new(text).unwrap());
        let (mut handle, data) = (ptr::null_mut(), ptr::null_mut());
        let conversation = Conversation { converse, data };
        // SAFETY: all pointers are live, and libpam copies what it keeps.
        let code = unsafe {
            pam_start_confdir(
                service.as_ptr(),
                user.as_ptr(),
                &conversation,
                folder.as_ptr(),
                &mut handle,
            )
        };
        assert_eq!(code, 0);
        Self(handle)
    }

    fn step(&self, step: &str) {
        let (name, value) = step.split_once('=').unwrap_or((step, ""));
        let text = CString::new(value).unwrap();
        // SAFETY: the handle is live, and each item set is a C string, which libpam copies.
        let code = unsafe {
            match name {
                "auth" => pam_authenticate(self.0, 0),
                "silent-auth" => pam_authenticate(self.0, PAM_SILENT),
                "setcred" => pam_setcred(self.0, PAM_ESTABLISH_CRED),
                "session" => pam_open_session(self.0, 0),
                "user" => pam_set_item(self.0, 2, text.as_ptr()),
                "tty" => pam_set_item(self.0, 3, text.as_ptr()),
                "rhost" => pam_set_item(self.0, 4, text.as_ptr()),
                "ruser" => pam_set_item(self.0, 8, text.as_ptr()),
                "alarm" => libc::alarm(value.parse().unwrap()) as c_int,
                "answer" => return ANSWERS.with_borrow_mut(|answers| answers.push_back(text)),
                "think" => return THINKING.set(value.parse().ok()),
                "thread" => return drop(std::thread::spawn(|| libc::pause())),
                "fork" => return self.fork(),
                "sigchld" => return handle_children(value == "reap"),
                "kill-children" => return children().into_iter().for_each(kill),
                "run" => return run(value),
                "usage" => return usage(),
                other => panic!("no step is called {other}"),
            }
        };
        println!("{name}={code}");
    }

    /// As `login` does, it ends the handle in a child.
    fn fork(&self) {
        // SAFETY: the child has its own copy of the handle, and never returns.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::_exit(pam_end(self.0, 0));
            }
            libc::waitpid(child, ptr::null_mut(), 0);
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        unsafe { pam_end(self.0, 0) };
    }
}

fn handle_children(does_reap: bool) {
    extern "C" fn reap(_: c_int) {
        // SAFETY: `waitpid` is safe in a handler, and takes a null status.
        while unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } > 0 {}
    }
    let reap = reap as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: the handler calls only what is safe in one.
    unsafe { libc::signal(libc::SIGCHLD, if does_reap { reap } else { libc::SIG_IGN }) };
}

/// Zombies too.
fn children() -> Vec<i32> {
    let own = std::process::id().to_string();
    let child = |entry: fs::DirEntry| {
        let status = fs::read_to_string(entry.path().join("stat")).ok()?;
        let parent = status.rsplit_once(')')?.1.split_whitespace().nth(1)?;
        (parent == own).then(|| entry.file_name().to_str()?.parse().ok())?
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(child)
        .collect()
}

fn kill(child: i32) {
    // SAFETY: it takes no pointer, and the process is our own child.
    unsafe { libc::kill(child, libc::SIGKILL) };
}

fn think(seconds: u32) {
    // SAFETY: neither takes a pointer.
    let left = unsafe { libc::alarm(0) };
    // SAFETY: as above.
    unsafe { libc::alarm(left) };
    println!(
        "alarm while thinking: {left}\nthinking in {}",
        std::process::id()
    );
    std::thread::sleep(std::time::Duration::from_secs(seconds.into()));
}

fn run(command: &str) {
    let status = Command::new("sh").args(["-ec", command]).status();
    assert!(status.unwrap().success(), "{command}");
}

fn usage() {
    let descriptors = fs::read_dir("/proc/self/fd").unwrap().count();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let field = |name| {
        status
            .lines()
            .find_map(|line| line.strip_prefix(name))
            .unwrap()
            .trim()
    };
    let signals = ["SigBlk:", "SigIgn:", "SigCgt:"].map(field).join("/");
    // SAFETY: it takes nothing, and only reads the allocator's totals.
    let heap = unsafe { libc::mallinfo2() }.uordblks;
    println!(
        "usage descriptors={descriptors} threads={} signals={signals} children={}",
        field("Threads:"),
        children().len()
    );
    println!("memory heap={heap} peak={} kB", peak_of_children());
}

/// In kB, of those that are running and those that have been waited for.
fn peak_of_children() -> i64 {
    let running = children().into_iter().filter_map(|child| {
        let status = fs::read_to_string(format!("/proc/{child}/status")).ok()?;
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    // SAFETY: zeroes are a valid `rusage`, and the pointer to it is live.
    let ended = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage.ru_maxrss
    };
    running.fold(ended, i64::max)
}

/// Modules here send one message at a time.
unsafe extern "C" fn converse(
    _: c_int,
    messages: *const *const Message,
    responses: *mut *mut Response,
    _: *mut c_void,
) -> c_int {
    // SAFETY: libpam passes a live message, and frees the response and its text.
    unsafe {
        let message = &**messages;
        println!("{}", CStr::from_ptr(message.text).to_string_lossy());
        let mut text = ptr::null_mut();
        if message.style <= 2 {
            THINKING.get().into_iter().for_each(think);
            let Some(answer) = ANSWERS.with_borrow_mut(VecDeque::pop_front) else {
                return PAM_CONV_ERR;
            };
            text = libc::strdup(answer.as_ptr());
        }
        *responses = libc::malloc(size_of::<Response>()).cast();
        (*responses).write(Response { text, code: 0 });
    }
    0
}
