//! The one alarm that `login` sets over the password and all retries. When it rings, `login` exits.

#![allow(unsafe_code)]

use libc::{ITIMER_REAL, itimerval, timeval};

/// Stops the alarm until it is dropped, so that our time is not taken from the host's.
pub struct Held(itimerval);

impl Held {
    pub fn new() -> Self {
        Self(swap(&after(0)))
    }

    /// Lets the alarm end a wait in the host's own code, which nothing else of ours can.
    ///
    /// A host that had set no alarm may have no handler for one, and is left to wait.
    pub fn within<T>(&self, seconds: u32, wait: impl FnOnce() -> T) -> T {
        if (self.0.it_value.tv_sec, self.0.it_value.tv_usec) == (0, 0) {
            return wait();
        }
        let _stopped_again = Self(swap(&after(seconds)));
        wait()
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        swap(&self.0);
    }
}

/// With zero, the alarm is off.
fn after(seconds: u32) -> itimerval {
    let time = |seconds: u32| timeval {
        tv_sec: seconds as _,
        tv_usec: 0,
    };
    itimerval {
        it_interval: time(0),
        it_value: time(seconds),
    }
}

fn swap(new: &itimerval) -> itimerval {
    let mut old = after(0);
    // SAFETY: both pointers are to live `itimerval`s.
    unsafe { libc::setitimer(ITIMER_REAL, new, &mut old) };
    old
}
