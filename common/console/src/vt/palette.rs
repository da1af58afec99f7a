//! A console's sixteen colours.

use std::fs::File;
use std::os::fd::AsFd;

use super::ioctl;

/// Goes back to the machine's usual colours.
pub const USUAL: &str = "\x1b]R";
/// The usual yellow is brown, the usual blue can hardly be seen, and a background cannot be bold.
const OURS: [u32; 16] = [
    0x000000, 0xff6b6b, 0x3fe07a, 0xffc61a, 0x2b5bd7, 0xe58cff, 0x4fdcff, 0xe4e7ec, //
    0x555555, 0xff6b6b, 0x3fe07a, 0xffc61a, 0x2b5bd7, 0xe58cff, 0x4fdcff, 0xffffff,
];

/// What sets the task's colours. Only Linux's own console understands it.
pub fn ours() -> String {
    sequence(OURS)
}

/// What sets a visible console's present colours again. Only its framebuffer can tell them, so
/// a console without one gets the machine's usual colours.
pub(super) fn present(console: u16) -> String {
    let read = || {
        let number = ioctl::framebuffer(File::open("/dev/fb0").ok()?.as_fd(), console).ok()?;
        let framebuffer = File::open(format!("/dev/fb{number}")).ok()?;
        let colours = ioctl::colours(framebuffer.as_fd()).ok()?;
        // The framebuffer has them in VGA's order, in which red and blue are swapped.
        let swapped = |slot: usize| slot & 0b1010 | (slot & 1) << 2 | (slot & 4) >> 2;
        Some(sequence(std::array::from_fn(|slot| colours[swapped(slot)])))
    };
    read().unwrap_or_else(|| USUAL.to_owned())
}

fn sequence(colours: [u32; 16]) -> String {
    let set = |(slot, colour)| format!("\x1b]P{slot:x}{colour:06x}");
    colours.into_iter().enumerate().map(set).collect()
}
