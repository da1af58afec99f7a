//! The power and sleep buttons.

use std::io;
use std::thread::{self, JoinHandle};

use evdev::KeyCode;
use mousedyn_system::input::{Node, Reader};
use rustix::time::ClockId;

/// Keeps the buttons from logind until it is dropped.
///
/// A desktop stops logind from powering off at a press, but only while it is on the screen.
pub struct PowerButtons {
    /// Opening every device takes a moment that the task should not wait for.
    _grabbing: JoinHandle<io::Result<Reader<()>>>,
}

impl PowerButtons {
    pub fn grab() -> io::Result<Self> {
        let choose = |node: &mut Node| Ok((is_button(node) && node.grab()).then_some(()));
        let open = move || Reader::open(ClockId::Monotonic, choose);
        let _grabbing = thread::Builder::new().spawn(open)?;
        Ok(Self { _grabbing })
    }
}

/// Keyboards and pointers claim these keys too, and must go on working.
fn is_button(node: &Node) -> bool {
    let has_any = |keys: &[KeyCode]| keys.iter().any(|key| node.has_key(*key));
    has_any(&[KeyCode::KEY_POWER, KeyCode::KEY_SLEEP, KeyCode::KEY_SUSPEND])
        && !has_any(&[KeyCode::KEY_SPACE, KeyCode::BTN_LEFT, KeyCode::BTN_TOUCH])
}
