//! The seat that login has: a console or a terminal window, and the machine's own pointers.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Seat, Sense, cannot};
use mousedyn_input::keys::{Edge, us_letter};
use mousedyn_input::{Keyboards, Pointers, Tracker};
use mousedyn_system::clock;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use crate::challenge::LONGEST_WAY;
use crate::display::GLANCE;
use crate::paint::{FRAME, Palette};
use crate::surface::{Site, Surface};
use crate::tty::{self, Typed};
use crate::view::Grid;
use crate::wording;

pub struct Local {
    // Dropped first: closing devices takes a while, and keys typed meanwhile belong to the host.
    surface: Surface,
    pointers: Pointers,
    keyboards: Keyboards,
    tracker: Option<Tracker>,
    /// Becomes urgent when the console is switched, even if only for a moment. A kernel that has
    /// no consoles has no such file.
    switches: Option<File>,
    cancel: Option<OwnedFd>,
    /// While this is set, `cancel` has no effect.
    pub is_deaf: bool,
    is_typing: bool,
    /// When the terminal last sent anything, and when a key was pressed that it has not sent since.
    last_typed: f64,
    unheard: Option<f64>,
    title: String,
    events: VecDeque<Event>,
}

impl Local {
    /// Once `cancel` is readable, it is as if Ctrl-C were pressed.
    pub fn open(
        site: Site,
        title: String,
        palette: Palette,
        cancel: Option<OwnedFd>,
    ) -> Result<Self, Error> {
        let watch = || {
            let mut file = File::open("/sys/class/tty/tty0/active")?;
            file.read_to_end(&mut Vec::new()).map(|_| file)
        };
        let switches = match watch() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => Some(file.map_err(cannot("watch /sys/class/tty/tty0/active"))?),
        };
        let pointers =
            Pointers::open(site.receivers()).map_err(cannot("open the devices in /dev/input"))?;
        let surface = Surface::new(site, palette)?;
        Ok(Self {
            switches,
            pointers,
            keyboards: idle_keyboards(&surface),
            surface,
            last_typed: 0.0,
            unheard: None,
            tracker: None,
            cancel,
            is_deaf: false,
            is_typing: false,
            title,
            events: VecDeque::new(),
        })
    }

    fn collect(&mut self, until: f64) -> Result<(), Error> {
        let next_frame = clock::now() + FRAME;
        let switches = self
            .switches
            .iter()
            .map(|file| (file.as_fd(), PollFlags::PRI));
        let cancel = self
            .cancel
            .iter()
            .filter(|_| !self.is_deaf)
            .map(AsFd::as_fd);
        let inputs = [self.surface.tty().as_fd(), self.pointers.as_fd()].into_iter();
        let senses = (self.keyboards.descriptors()).chain(self.tracker.iter().map(AsFd::as_fd));
        let readable = cancel
            .chain(inputs)
            .chain(senses)
            .map(|source| (source, PollFlags::IN));
        let polled = switches.chain(readable);
        let mut polled: Vec<_> = polled
            .map(|(fd, flags)| PollFd::from_borrowed_fd(fd, flags))
            .collect();
        match poll(&mut polled, Some(&clock::until(until))) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(cannot("wait for input")(error)),
        }
        let mut news = polled.iter().map(|polled| !polled.revents().is_empty());
        let has_switched = self.switches.is_some() && news.next() == Some(true);
        let is_cancelled = self.cancel.is_some() && !self.is_deaf && news.next() == Some(true);
        // Reports carry their own times, so letting a frame's worth gather loses nothing.
        let early = (next_frame.min(until) - clock::now()).max(0.0);
        std::thread::sleep(Duration::from_secs_f64(early));
        let reports = self.pointers.take();
        if has_switched || !self.surface.is_visible() {
            return Err(Error::SwitchedAway);
        }
        if is_cancelled {
            self.events.push_back(Event::Key(Key::Interrupt));
        }
        self.collect_keys()?;
        // Gaze comes first, so that a movement's look is whole by the time of its last click.
        self.collect_gaze()?;
        self.events.extend(reports.into_iter().map(Event::Pointer));
        Ok(())
    }

    fn collect_keys(&mut self) -> Result<(), Error> {
        let typed = self.surface.tty().typed();
        let mut typed = typed.map_err(cannot("read the keyboard"))?;
        let heard = self.keyboards.read();
        self.check_keys_arrive(&heard, !typed.is_empty())?;
        let grabbed = self.pointers.take_keys();
        for edge in grabbed.iter().filter(|edge| edge.is_down) {
            let letter = self.surface.letter(edge.key).or(us_letter(edge.key));
            typed.extend(
                letter
                    .into_iter()
                    .flat_map(|letter| tty::typed(&[letter as u8])),
            );
        }
        self.events
            .extend(typed.into_iter().filter_map(|typed| match typed {
                Typed::Key(key) => Some(Event::Key(key)),
                Typed::Arrow(_) | Typed::Other => None,
            }));
        let edges = heard.into_iter().chain(grabbed);
        for edge in edges.filter(|_| self.is_typing) {
            let stroke = |letter| Event::Stroke {
                time: edge.time,
                letter,
                is_down: edge.is_down,
            };
            self.events
                .extend(self.surface.letter(edge.key).map(stroke));
        }
        Ok(())
    }

    /// A key that goes elsewhere shows that the person has left the window, or detached tmux.
    fn check_keys_arrive(&mut self, heard: &[Edge], has_typed: bool) -> Result<(), Error> {
        if has_typed {
            (self.last_typed, self.unheard) = (clock::now(), None);
        }
        let is_due =
            |edge: &&Edge| edge.is_down && edge.always_types() && edge.time > self.last_typed;
        let due = heard.iter().find(is_due).map(|edge| edge.time);
        self.unheard = self.unheard.or(due).filter(|_| self.surface.is_window());
        match self.unheard {
            Some(pressed) if clock::now() - pressed > LONGEST_WAY => Err(Error::Hidden),
            _ => Ok(()),
        }
    }

    fn collect_gaze(&mut self) -> Result<(), Error> {
        if let Some(tracker) = &mut self.tracker {
            let size = self
                .surface
                .tty()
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

    fn may_be_hidden(&self) -> bool {
        self.surface.is_window()
    }

    fn listen(&mut self, sense: Sense<'_>) -> Result<(), Error> {
        match sense {
            Sense::Keys(is_on) => {
                let keyboards = is_on.then(Keyboards::open).transpose();
                self.keyboards = keyboards
                    .map_err(cannot("find a keyboard"))?
                    .unwrap_or_else(|| idle_keyboards(&self.surface));
                self.is_typing = is_on;
            }
            Sense::Gaze(_) if self.surface.is_window() => {
                let why = io::Error::other("its place on the screen is not known");
                return Err(cannot("follow gaze in a terminal window")(why));
            }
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
            self.surface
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

/// While no phrase is typed, only a window listens to the keyboards.
fn idle_keyboards(surface: &Surface) -> Keyboards {
    let opened = surface.is_window().then(Keyboards::open);
    opened.and_then(Result::ok).unwrap_or_default()
}
