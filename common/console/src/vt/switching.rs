//! Bringing a console to the screen, also while a locker has forbidden that.

use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::thread::sleep;
use std::time::Duration;

use mousedyn_system::clock;

use super::cells::Cells;
use super::found::Vt;
use super::ioctl;

// In seconds.
/// `VT_WAITACTIVE` would wait for ever on a hung compositor.
const PATIENCE: f64 = 15.0;
/// Far longer than the kernel takes to get to a request.
const ANSWER: f64 = 0.4;
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);

/// Says whether switching was locked. It is locked again as soon as the kernel has acted on our request.
pub fn switch(number: u16) -> io::Result<bool> {
    let front = Vt::open(ioctl::active(Vt::open(0)?.as_fd())?)?;
    if !ioctl::is_text(front.as_fd())? && !ioctl::is_switched_by_process(front.as_fd())? {
        let why = format!(
            "tty{} is showing graphics that the kernel never leaves",
            front.number
        );
        return Err(io::Error::other(why));
    }
    let has_switched = || io::Result::Ok(ioctl::active(front.as_fd())? == number);
    let (deadline, mut was_locked) = (clock::now() + PATIENCE, false);
    ioctl::activate(front.as_fd(), number)?;
    while !comes_within(ANSWER, has_switched)? {
        if clock::now() >= deadline {
            return Err(ErrorKind::TimedOut.into());
        }
        // Asked twice, because a busy kernel that was taken for a locked one would be left locked.
        if !request(&front, number)? && !request(&front, number)? {
            was_locked = true;
            ioctl::lock_switching(front.as_fd(), false)?;
            let asked = request(&front, number);
            ioctl::lock_switching(front.as_fd(), true).and(asked)?;
        }
    }
    Ok(was_locked)
}

/// Asks for a switch, and says whether the kernel has taken that up. Nothing reads the lock, and a
/// switch that it forbids fails in silence. But the kernel announces a change of the console in
/// front once it has acted on a request.
fn request(front: &Vt, wanted: u16) -> io::Result<bool> {
    let cells = Cells::open(front)?;
    // The first look starts the announcements, and a read takes away those so far.
    cells.have_changed();
    cells.cursor()?;
    ioctl::activate(front.as_fd(), wanted)?;
    let is_taken_up = || Ok(cells.have_changed() || ioctl::active(front.as_fd())? == wanted);
    comes_within(ANSWER, is_taken_up)
}

pub fn comes_within(seconds: f64, has_come: impl Fn() -> io::Result<bool>) -> io::Result<bool> {
    let deadline = clock::now() + seconds;
    while !has_come()? {
        if clock::now() >= deadline {
            return Ok(false);
        }
        sleep(BETWEEN_LOOKS);
    }
    Ok(true)
}
