//! The seat that login has: a virtual terminal and the machine's own pointers.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Seat, Sense, cannot};
use mousedyn_system::clock;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use crate::display::{Display, GLANCE};
use crate::input::{Keyboards, Pointers, Tracker};
use crate::paint::{FRAME, Palette};
use crate::view::Grid;
use crate::vt::{Taken, Vt};
use crate::wording;

pub struct Local {
    // Dropped first: closing devices takes a while, and keys typed meanwhile belong to the host.
    display: Display,
    pointers: Pointers,
    keyboards: Keyboards,
    tracker: Option<Tracker>,
    /// Becomes urgent when the console is switched, even if only for a moment.
    switches: File,
    cancel: Option<OwnedFd>,
    title: String,
    events: VecDeque<Event>,
}

impl Local {
    /// Once `cancel` is readable, it is as if Ctrl-C were pressed.
    pub fn open(
        vt: Vt,
        title: String,
        palette: Palette,
        cancel: Option<OwnedFd>,
    ) -> Result<Self, Error> {
        let watch = || {
            let mut file = File::open("/sys/class/tty/tty0/active")?;
            file.read_to_end(&mut Vec::new()).map(|_| file)
        };
        Ok(Self {
            switches: watch().map_err(cannot("watch /sys/class/tty/tty0/active"))?,
            pointers: Pointers::open()?,
            display: Display::new(
                Taken::new(vt).map_err(cannot("take over the console"))?,
                palette,
            ),
            keyboards: Keyboards::default(),
            tracker: None,
            cancel,
            title,
            events: VecDeque::new(),
        })
    }

    fn collect(&mut self, until: f64) -> Result<(), Error> {
        let next_frame = clock::now() + FRAME;
        let mut polled = vec![
            PollFd::new(&self.switches, PollFlags::PRI),
            PollFd::new(&self.display.terminal, PollFlags::IN),
            PollFd::new(&self.pointers, PollFlags::IN),
        ];
        let cancel = self.cancel.as_ref().map(AsFd::as_fd);
        polled.extend(cancel.map(|cancel| PollFd::from_borrowed_fd(cancel, PollFlags::IN)));
        let senses = self
            .keyboards
            .descriptors()
            .chain(self.tracker.iter().map(AsFd::as_fd));
        polled.extend(senses.map(|sense| PollFd::from_borrowed_fd(sense, PollFlags::IN)));
        match poll(&mut polled, Some(&clock::until(until))) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(cannot("wait for input")(error)),
        }
        let has_news = |index| {
            polled
                .get(index)
                .is_some_and(|p: &PollFd| !p.revents().is_empty())
        };
        // Reports carry their own times, so letting a frame's worth gather loses nothing.
        let early = (next_frame.min(until) - clock::now()).max(0.0);
        std::thread::sleep(Duration::from_secs_f64(early));
        let reports = self.pointers.take();
        if has_news(0) || !self.display.terminal.is_visible() {
            return Err(Error::SwitchedAway);
        }
        if self.cancel.is_some() && has_news(3) {
            self.events.push_back(Event::Key(Key::Interrupt));
        }
        let mut buffer = [0; 256];
        let typed = self.display.terminal.read(&mut buffer);
        let typed = typed.map_err(cannot("read the keyboard"))?;
        self.events.extend(keys(typed).into_iter().map(Event::Key));
        // Gaze comes first, so that a movement's look is whole by the time of its last click.
        self.collect_senses()?;
        self.events.extend(reports.into_iter().map(Event::Pointer));
        Ok(())
    }

    fn collect_senses(&mut self) -> Result<(), Error> {
        for (time, key, is_down) in self.keyboards.read() {
            let stroke = |letter| Event::Stroke {
                time,
                letter,
                is_down,
            };
            self.events
                .extend(self.display.terminal.letter(key).map(stroke));
        }
        if let Some(tracker) = &mut self.tracker {
            let size = self
                .display
                .terminal
                .size()
                .map_err(cannot("size the console"))?;
            for (time, share) in tracker.read().map_err(cannot("read the gaze tracker"))? {
                let at = share.map(|share| Grid::point(size, share));
                self.events.push_back(Event::Gaze { time, at });
            }
        }
        Ok(())
    }
}

impl Seat for Local {
    fn now(&self) -> f64 {
        clock::now()
    }

    fn devices(&self) -> Vec<Device> {
        self.pointers.devices()
    }

    fn listen(&mut self, sense: Sense<'_>) -> Result<(), Error> {
        match sense {
            Sense::Keys(true) => {
                self.keyboards = Keyboards::open().map_err(cannot("find a keyboard"))?
            }
            Sense::Keys(false) => self.keyboards = Keyboards::default(),
            Sense::Gaze(name) => {
                self.tracker = Some(Tracker::open(name).map_err(cannot("find the gaze tracker"))?)
            }
        }
        Ok(())
    }

    fn next(
        &mut self,
        screen: &Screen,
        escape: Escape,
        until: f64,
    ) -> Result<Option<Event>, Error> {
        while self.events.is_empty() {
            self.display
                .draw(&wording::view(&self.title, screen, escape))?;
            self.collect(until.min(clock::now() + GLANCE))?;
            if clock::now() >= until {
                break;
            }
        }
        Ok(self.events.pop_front())
    }

    fn sleep(&mut self, until: f64) {
        std::thread::sleep(Duration::from_secs_f64((until - clock::now()).max(0.0)));
    }
}

/// The console sends a key's whole escape sequence at once, so one read never splits it.
fn keys(typed: &[u8]) -> Vec<Key> {
    let mut keys = Vec::new();
    let mut bytes = typed.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            0x1b if bytes.next_if_eq(&b'[').is_some() => {
                // F1 to F5 have a second bracket.
                bytes.find(|byte| byte.is_ascii_alphabetic() || *byte == b'~');
            }
            // The arrows and the keypad, where a program has left them in their application mode.
            0x1b if bytes.next_if_eq(&b'O').is_some() => drop(bytes.next()),
            0x1b => keys.push(Key::Escape),
            0x03 => keys.push(Key::Interrupt),
            b'\r' | b'\n' => {
                // In new-line mode, the one key sends both.
                bytes.next_if(|&next| (byte, next) == (b'\r', b'\n'));
                keys.push(Key::Enter);
            }
            b' '..=b'~' => keys.push(Key::Character(byte.into())),
            _ => {}
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_function_keys_and_ctrl_z_are_not_escape() {
        assert_eq!(keys(b"\x1b[A\x1b[[B\x1b[15~\x1a+"), [Key::Character('+')]);
    }

    #[test]
    fn the_keyboard_modes_that_a_program_leaves_behind_add_no_keys() {
        assert_eq!(keys(b"\x1bOA\r\n"), [Key::Enter]);
    }

    #[test]
    fn escape_enter_and_ctrl_c_are_known() {
        assert_eq!(
            keys(b"\x1b\r\x03"),
            [Key::Escape, Key::Enter, Key::Interrupt]
        );
    }
}
