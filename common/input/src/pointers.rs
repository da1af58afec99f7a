//! The pointing devices, read on a thread of their own.
//!
//! At 8 kHz the kernel queues about 5 ms of events, and a frame can take longer to draw.

use std::io::{self, ErrorKind};
use std::mem;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use evdev::KeyCode;
use mousedyn_model::report::{Device, Report, Signal};
use mousedyn_system::clock;
use mousedyn_system::input::{Description, News, Node, Reader};
use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::io::Errno;
use rustix::time::ClockId;

use crate::desk::{Desk, Socket};
use crate::keys::Edge;

/// Eight seconds at 8 kHz. More than that is dropped, and reported as lost.
const MOST_WAITING: usize = 1 << 16;
/// Seconds for which a key that is down is waited for.
const RELEASE: f64 = 2.0;

/// Reads every pointer until it is dropped. Its descriptor is readable while reports wait.
pub struct Pointers {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

/// What becomes of a node that is a pointer and a keyboard in one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receivers {
    /// The receiver goes on typing on the console.
    Shared,
    /// The receiver is grabbed, or its clicks would reach a desktop. Its keys come with the reports.
    Grabbed,
}

/// What the thread that reads shares with the one that draws.
struct Shared {
    state: Mutex<State>,
    ready: OwnedFd,
    stop: OwnedFd,
}

#[derive(Default)]
struct State {
    reports: Vec<Report>,
    devices: Vec<Device>,
    keys: Vec<Edge>,
}

/// An open node.
struct Opened {
    description: Description,
    is_held: bool,
    /// Whether nobody else hears the node's keys.
    has_keys: bool,
    /// Set once the node is on the desk.
    socket: Option<Socket>,
}

impl Pointers {
    pub fn open(receivers: Receivers) -> io::Result<Self> {
        let choose = move |node: &mut Node| Opened::new(node, receivers);
        let mut reader = Reader::open(ClockId::Monotonic, choose)?;
        // A pointer may yet be plugged in, unless the devices are closed to us or there are none.
        if reader.devices().next().is_none()
            && let Some(fault) = reader.take_fault()
            && matches!(
                fault.kind(),
                ErrorKind::PermissionDenied | ErrorKind::NotFound
            )
        {
            return Err(fault);
        }
        let flag = || eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK);
        let shared = Arc::new(Shared {
            state: Mutex::default(),
            ready: flag()?,
            stop: flag()?,
        });
        let (mut desk, now) = (Desk::default(), clock::now());
        for opened in reader.devices() {
            opened.tell(&mut desk, News::Plugged, now);
        }
        // The devices that were there from the start are no news.
        desk.settle(now, &mut Vec::new());
        shared.state().devices = desk.devices();
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().spawn(move || run(reader, desk, &theirs))?;
        Ok(Self {
            shared,
            thread: Some(thread),
        })
    }

    pub fn devices(&self) -> Vec<Device> {
        self.shared.state().devices.clone()
    }

    /// The reports since the last call, oldest first.
    pub fn take(&self) -> Vec<Report> {
        let mut state = self.shared.state();
        // Fails only if the flag is down already.
        let _ = rustix::io::read(&self.shared.ready, &mut [0; 8]);
        let mut reports = mem::take(&mut state.reports);
        drop(state);
        reports.sort_by(|a, b| a.time.total_cmp(&b.time));
        reports
    }

    /// The keys of grabbed receivers since the last call.
    pub fn take_keys(&self) -> Vec<Edge> {
        mem::take(&mut self.shared.state().keys)
    }
}

impl AsFd for Pointers {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.shared.ready.as_fd()
    }
}

impl Drop for Pointers {
    fn drop(&mut self) {
        raise(&self.shared.stop);
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Ends when told to, or when `poll` fails; the task then runs out of time.
fn run(mut reader: Reader<Opened>, mut desk: Desk, shared: &Shared) {
    // On Linux this is the thread's own priority, and ends with it. Only root is granted it.
    let _ = rustix::process::setpriority_process(None, -10);
    let mut reports = Vec::new();
    loop {
        let timeout = desk.due().map(clock::until);
        let sources = [shared.stop.as_fd(), reader.as_fd()];
        let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        match poll(&mut polled, timeout.as_ref()) {
            Ok(_) | Err(Errno::INTR) if polled[0].revents().is_empty() => {}
            _ => return,
        }
        let now = clock::now();
        reader.read(|opened, news| {
            if let News::Event(event) = news
                && let Some(edge) = Edge::of(event).filter(|_| opened.has_keys)
            {
                shared.offer_key(edge);
            }
            opened.tell(&mut desk, news, now);
        });
        desk.settle(now, &mut reports);
        let is_change = |r: &Report| matches!(r.signal, Signal::Plugged | Signal::Unplugged);
        if reports.iter().any(is_change) {
            shared.state().devices = desk.devices();
        }
        shared.offer(&mut reports);
    }
}

impl Opened {
    fn new(node: &mut Node, receivers: Receivers) -> io::Result<Option<Self>> {
        let description = node.describe()?;
        if !Desk::wants(&description) {
            return Ok(None);
        }
        let is_keyboard = node.has_key(KeyCode::KEY_ESC);
        let is_shared = is_keyboard && receivers == Receivers::Shared;
        // A desktop that never saw a key's release would repeat it for ever.
        let patience = clock::now() + RELEASE;
        while is_keyboard && !is_shared && node.is_any_key_down() && clock::now() < patience {
            thread::sleep(Duration::from_millis(10));
        }
        // The grab keeps the clicks from a desktop, and from gpm, which would paste into the console.
        let is_ours = node.grab();
        if is_shared {
            node.release()?;
        }
        Ok(Some(Self {
            description,
            is_held: !is_ours,
            has_keys: is_ours && !is_shared,
            socket: None,
        }))
    }

    fn tell(&mut self, desk: &mut Desk, news: News<'_>, now: f64) {
        let plug = || desk.plug(self.description.clone(), self.is_held, now);
        let socket = *self.socket.get_or_insert_with(plug);
        match news {
            News::Plugged => {}
            News::Event(event) => desk.feed(socket, event),
            News::Overrun(description) => desk.catch_up(socket, description),
            News::Unplugged => desk.unplug(socket, now),
        }
    }
}

impl Shared {
    fn offer(&self, reports: &mut Vec<Report>) {
        let waiting = &mut self.state().reports;
        if waiting.is_empty() && !reports.is_empty() {
            raise(&self.ready);
        }
        for report in reports.drain(..) {
            if waiting.len() < MOST_WAITING || report.signal == Signal::Unplugged {
                waiting.push(report);
            } else {
                let signal = Signal::Lost;
                waiting[MOST_WAITING - 1] = Report { signal, ..report };
            }
        }
    }

    fn offer_key(&self, edge: Edge) {
        let waiting = &mut self.state().keys;
        if waiting.len() < MOST_WAITING {
            waiting.push(edge);
            raise(&self.ready);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn raise(flag: &OwnedFd) {
    // Fails only if the flag has been raised 2^64 times.
    let _ = rustix::io::write(flag, &1u64.to_ne_bytes());
}
