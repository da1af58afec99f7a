//! A /proc with `hidepid`, which shows a process only to one group and to whoever may trace it.
//!
//! A confined process may trace no other, and must still see whether ssh has started its caller.

use std::{fs, io};

use rustix::process::{Gid, getegid};
use rustix::thread::set_thread_groups;

#[derive(Debug, PartialEq, Eq)]
enum Viewers {
    Everyone,
    Group(u32),
    Tracers,
}

/// Joins the group that sees every process, if there is one. Fails if only tracers do.
pub fn keep_processes_in_view() -> io::Result<()> {
    let mounts = fs::read("/proc/self/mounts").unwrap_or_default();
    match viewers(&String::from_utf8_lossy(&mounts)) {
        Viewers::Group(gid) if gid != getegid().as_raw() => {
            Ok(set_thread_groups(&[Gid::from_raw(gid)])?)
        }
        Viewers::Everyone | Viewers::Group(_) => Ok(()),
        Viewers::Tracers => Err(io::Error::other(
            "/proc has hidepid=ptraceable, and Landlock would hide every other process",
        )),
    }
}

/// The last mount on /proc covers any before it.
fn viewers(mounts: &str) -> Viewers {
    let options = mounts.lines().rev().find_map(|line| {
        let mut fields = line.split(' ').skip(1);
        (fields.next()? == "/proc").then(|| fields.nth(1))?
    });
    let option = |name| options?.split(',').find_map(|one| one.strip_prefix(name));
    match option("hidepid=") {
        None => Viewers::Everyone,
        Some("ptraceable") => Viewers::Tracers,
        Some(_) => Viewers::Group(option("gid=").and_then(|id| id.parse().ok()).unwrap_or(0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_topmost_mount_on_proc_says_who_sees_processes() {
        for (options, expected) in [
            ("rw,nosuid", Viewers::Everyone),
            ("rw,hidepid=invisible", Viewers::Group(0)),
            ("rw,gid=26,hidepid=2", Viewers::Group(26)),
            ("rw,gid=26,hidepid=ptraceable", Viewers::Tracers),
        ] {
            let mounts = format!(
                "proc /proc proc rw,gid=5,hidepid=1 0 0\nproc /proc proc {options} 0 0\n\
                 proc /proc/sys proc ro 0 0\n"
            );
            assert_eq!(viewers(&mounts), expected);
        }
    }
}
