//! The console's requests, from linux/vt.h, kd.h, tiocl.h and fb.h.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::BorrowedFd;

use libc::{c_int, c_uint, c_ushort};
use rustix::ioctl::{Getter, IntegerSetter, Opcode, Updater, ioctl};

const TIOCGDEV: Opcode = libc::TIOCGDEV as Opcode;
const TIOCLINUX: Opcode = libc::TIOCLINUX as Opcode;
const FBIOGETCMAP: Opcode = 0x4604;
const FBIOGET_CON2FBMAP: Opcode = 0x460f;
const KDSETMODE: Opcode = 0x4b3a;
const KDGETMODE: Opcode = 0x4b3b;
const KDGKBMODE: Opcode = 0x4b44;
const KDGKBENT: Opcode = 0x4b46;
const GIO_UNIMAP: Opcode = 0x4b66;
const VT_GETMODE: Opcode = 0x5601;
const VT_GETSTATE: Opcode = 0x5603;
const VT_ACTIVATE: Opcode = 0x5606;
const VT_DISALLOCATE: Opcode = 0x5608;
const VT_LOCKSWITCH: Opcode = 0x560b;
const VT_UNLOCKSWITCH: Opcode = 0x560c;
const KD_TEXT: c_int = 0;

/// The major and minor number of the real terminal, even behind /dev/tty or /dev/console.
pub fn device(terminal: BorrowedFd<'_>) -> io::Result<(u32, u32)> {
    // The number of this request may mean something else to another kind of device.
    rustix::termios::tcgetattr(terminal)?;
    // SAFETY: on a terminal, this request writes one `unsigned int`.
    let device = unsafe { ioctl(terminal, Getter::<TIOCGDEV, c_uint>::new()) }?.into();
    Ok((rustix::fs::major(device), rustix::fs::minor(device)))
}

pub fn is_text(vt: BorrowedFd<'_>) -> io::Result<bool> {
    // SAFETY: this request writes one `int`.
    Ok(unsafe { ioctl(vt, Getter::<KDGETMODE, c_int>::new()) }? == KD_TEXT)
}

pub fn set_text(vt: BorrowedFd<'_>, is_text: bool) -> io::Result<()> {
    const KD_GRAPHICS: c_int = 1;
    let mode = if is_text { KD_TEXT } else { KD_GRAPHICS };
    // SAFETY: this request takes a number and touches no memory.
    Ok(unsafe { ioctl(vt, IntegerSetter::<KDSETMODE>::new_usize(mode as usize)) }?)
}

/// Whether a process has taken over its switching or its keyboard, as display servers do.
pub fn is_claimed(vt: BorrowedFd<'_>) -> io::Result<bool> {
    const K_XLATE: c_int = 1;
    const K_UNICODE: c_int = 3;
    // SAFETY: this request writes one `int`.
    let keyboard = unsafe { ioctl(vt, Getter::<KDGKBMODE, c_int>::new()) }?;
    Ok(is_switched_by_process(vt)? || !matches!(keyboard, K_XLATE | K_UNICODE))
}

/// Whether the kernel asks a process before it switches away.
pub fn is_switched_by_process(vt: BorrowedFd<'_>) -> io::Result<bool> {
    const VT_AUTO: u8 = 0;
    // SAFETY: this request writes one `struct vt_mode`, which has eight bytes.
    let [switching, ..] = unsafe { ioctl(vt, Getter::<VT_GETMODE, [u8; 8]>::new()) }?;
    Ok(switching != VT_AUTO)
}

pub fn unblank(vt: BorrowedFd<'_>) -> io::Result<()> {
    const TIOCL_UNBLANKSCREEN: u8 = 4;
    let mut request = TIOCL_UNBLANKSCREEN;
    // SAFETY: this request reads one byte, and with this one does nothing more to memory.
    Ok(unsafe { ioctl(vt, Updater::<TIOCLINUX, _>::new(&mut request)) }?)
}

/// Each character that the font has, with the number of its glyph.
pub fn glyphs(vt: BorrowedFd<'_>) -> io::Result<Vec<[u16; 2]>> {
    #[repr(C)]
    struct Table {
        count: c_ushort,
        pairs: *mut [c_ushort; 2],
    }
    // Sixteen characters for each glyph of the largest font.
    let mut pairs = vec![[0; 2]; 8192];
    let mut table = Table {
        count: pairs.len() as c_ushort,
        pairs: pairs.as_mut_ptr(),
    };
    // SAFETY: this request reads and writes one `struct unimapdesc`, which `Table` is, and writes
    // at most `count` pairs through its pointer.
    unsafe { ioctl(vt, Updater::<GIO_UNIMAP, _>::new(&mut table)) }?;
    pairs.truncate(table.count.into());
    Ok(pairs)
}

/// What a key types by itself, if that is ASCII.
pub fn letter(vt: BorrowedFd<'_>, key: u16) -> Option<char> {
    const KT_LATIN: u8 = 0;
    const KT_LETTER: u8 = 11;
    #[repr(C)]
    struct Entry {
        table: u8,
        index: u8,
        value: c_ushort,
    }
    let mut entry = Entry {
        table: 0,
        index: key.try_into().ok()?,
        value: 0,
    };
    // SAFETY: this request reads and writes one `struct kbentry`, which `Entry` is.
    unsafe { ioctl(vt, Updater::<KDGKBENT, _>::new(&mut entry)) }.ok()?;
    match entry.value.to_be_bytes() {
        [KT_LATIN | KT_LETTER, byte @ ..0x80] => Some(byte.into()),
        _ => None,
    }
}

/// The number of the terminal on the screen.
pub fn active(vt: BorrowedFd<'_>) -> io::Result<u16> {
    // The kernel leaves the middle field of `struct vt_stat` unwritten.
    let mut state: [c_ushort; 3] = [0; 3];
    // SAFETY: this request writes within three `unsigned short`s.
    unsafe { ioctl(vt, Updater::<VT_GETSTATE, _>::new(&mut state)) }?;
    Ok(state[0])
}

/// Asks for a switch, which happens later.
pub fn activate(vt: BorrowedFd<'_>, number: u16) -> io::Result<()> {
    // SAFETY: this request takes a number and touches no memory.
    Ok(unsafe { ioctl(vt, IntegerSetter::<VT_ACTIVATE>::new_usize(number.into())) }?)
}

/// Forbids or allows every switch between consoles, as `physlock -l` and `-L` do.
pub fn lock_switching(vt: BorrowedFd<'_>, is_locked: bool) -> io::Result<()> {
    // SAFETY: neither request looks at its argument.
    Ok(unsafe {
        match is_locked {
            true => ioctl(vt, IntegerSetter::<VT_LOCKSWITCH>::new_usize(1)),
            false => ioctl(vt, IntegerSetter::<VT_UNLOCKSWITCH>::new_usize(1)),
        }
    }?)
}

pub fn deallocate(vt: BorrowedFd<'_>, number: u16) -> io::Result<()> {
    // SAFETY: this request takes a number and touches no memory.
    Ok(unsafe {
        ioctl(
            vt,
            IntegerSetter::<VT_DISALLOCATE>::new_usize(number.into()),
        )
    }?)
}

/// The number of the framebuffer that shows a console. Any framebuffer can be asked.
pub fn framebuffer(any: BorrowedFd<'_>, console: u16) -> io::Result<u32> {
    let mut pair: [u32; 2] = [console.into(), 0];
    // SAFETY: this request reads and writes one `struct fb_con2fbmap`, which is two `u32`s.
    unsafe { ioctl(any, Updater::<FBIOGET_CON2FBMAP, _>::new(&mut pair)) }?;
    Ok(pair[1])
}

/// A framebuffer's first sixteen colours, as 0xrrggbb.
pub fn colours(framebuffer: BorrowedFd<'_>) -> io::Result<[u32; 16]> {
    #[repr(C)]
    struct Map {
        start: u32,
        length: u32,
        channels: [*mut u16; 3],
        transparency: *mut u16,
    }
    // The console repeats a level in both bytes, so this one is left only where there is no colour.
    const UNSET: u16 = 1;
    let mut channels = [[UNSET; 16]; 3];
    let mut map = Map {
        start: 0,
        length: 16,
        channels: channels.each_mut().map(|levels| levels.as_mut_ptr()),
        transparency: std::ptr::null_mut(),
    };
    // SAFETY: this request reads one `struct fb_cmap`, which `Map` is, and writes at most `length`
    // levels through each pointer that is not null.
    unsafe { ioctl(framebuffer, Updater::<FBIOGETCMAP, _>::new(&mut map)) }?;
    if channels.as_flattened().contains(&UNSET) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let level = |levels: [u16; 16], slot: usize| u32::from(levels[slot] >> 8);
    let colour = |slot| (channels.iter()).fold(0, |colour, &of| colour << 8 | level(of, slot));
    Ok(std::array::from_fn(colour))
}
