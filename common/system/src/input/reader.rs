//! Opens the devices that its user wants as they come, and passes on what they report.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use evdev::{EventSummary, InputEvent, SynchronizationCode};
use rustix::event::Timespec;
use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::io::Errno;
use rustix::time::ClockId;

use super::description::Description;
use super::finder::{Finder, Found};
use super::node::Node;

/// What epoll calls the finder. A node goes by its inode, which is never zero.
const FINDER: u64 = 0;

/// `T` is what its user keeps for each device. Its descriptor is readable while there is news.
pub struct Reader<T> {
    finder: Finder,
    epoll: OwnedFd,
    clock: ClockId,
    choose: Choose<T>,
    open: Vec<(Found, Node, T)>,
    /// Remembered because closing a node takes the kernel milliseconds.
    unwanted: Vec<Found>,
    fault: Option<io::Error>,
}

type Choose<T> = Box<dyn FnMut(&mut Node) -> io::Result<Option<T>> + Send>;

pub enum News<'a> {
    Plugged,
    Event(InputEvent),
    /// The kernel's queue ran over and has been drained. This is the device as it then is.
    Overrun(&'a Description),
    /// Also when it has failed, or was given to another seat.
    Unplugged,
}

impl<T> Reader<T> {
    /// Opens the devices that are there. `choose` gives `None` for one that is not wanted.
    pub fn open(
        clock: ClockId,
        choose: impl FnMut(&mut Node) -> io::Result<Option<T>> + Send + 'static,
    ) -> io::Result<Self> {
        let mut reader = Self {
            finder: Finder::new(Path::new("/"))?,
            epoll: epoll::create(CreateFlags::CLOEXEC)?,
            clock,
            choose: Box::new(choose),
            open: Vec::new(),
            unwanted: Vec::new(),
            fault: None,
        };
        reader.wake_for(&reader.finder.changes, FINDER)?;
        reader.scan(|_, _| {});
        Ok(reader)
    }

    pub fn devices(&mut self) -> impl Iterator<Item = &mut T> {
        self.open.iter_mut().map(|(_, _, device)| device)
    }

    /// The latest failure to list, open or read since the last call. The reader goes on, since one
    /// broken device must not take the others with it.
    pub fn take_fault(&mut self) -> Option<io::Error> {
        self.fault.take()
    }

    /// Passes on all the news that there is, without blocking.
    pub fn read(&mut self, mut each: impl FnMut(&mut T, News<'_>)) {
        let mut room = [MaybeUninit::uninit(); 64];
        // With no time to wait, nothing can interrupt this call or make it fail.
        let ready = epoll::wait(&self.epoll, &mut room, Some(&Timespec::default()));
        let (ready, _) = ready.unwrap_or_default();
        let is_ready = |name| ready.iter().any(|event| { event.data }.u64() == name);
        // Seats come first, so that nothing is passed on from a device that has just left ours.
        if is_ready(FINDER) {
            self.scan(&mut each);
        }
        self.open.retain_mut(|((path, inode), node, device)| {
            if !is_ready(*inode) {
                return true;
            }
            let mut has_overrun = false;
            let drained = node.drain(|event| {
                has_overrun |= matches!(
                    event.destructure(),
                    EventSummary::Synchronization(_, SynchronizationCode::SYN_DROPPED, _)
                );
                each(device, News::Event(event));
            });
            if let Err(error) = drained {
                note(&mut self.fault, path, &error);
                each(device, News::Unplugged);
                return false;
            }
            // A device that cannot be described is gone, which the next read finds.
            if has_overrun && let Ok(description) = node.describe() {
                each(device, News::Overrun(&description));
            }
            true
        });
    }

    /// Closes the devices that have left seat0, and opens those that are new or have failed.
    pub fn scan(&mut self, mut each: impl FnMut(&mut T, News<'_>)) {
        let all = self.finder.find().unwrap_or_else(|error| {
            note(&mut self.fault, Path::new("/dev/input"), &error);
            Vec::new()
        });
        self.unwanted.retain(|found| all.contains(found));
        for (_, _, mut device) in self.open.extract_if(.., |open| !all.contains(&open.0)) {
            each(&mut device, News::Unplugged);
        }
        for found in all {
            if self.unwanted.contains(&found) || self.open.iter().any(|open| open.0 == found) {
                continue;
            }
            match self.admit(&found) {
                Ok(Some((node, mut device))) => {
                    each(&mut device, News::Plugged);
                    self.open.push((found, node, device));
                }
                Ok(None) => self.unwanted.push(found),
                Err(error) => note(&mut self.fault, &found.0, &error),
            }
        }
    }

    fn admit(&mut self, (path, inode): &Found) -> io::Result<Option<(Node, T)>> {
        let mut node = Node::open(path, self.finder.origin(path), self.clock)?;
        let Some(device) = (self.choose)(&mut node)? else {
            return Ok(None);
        };
        self.wake_for(&*node, *inode)?;
        Ok(Some((node, device)))
    }

    fn wake_for(&self, source: impl AsFd, name: u64) -> rustix::io::Result<()> {
        epoll::add(
            &self.epoll,
            source,
            EventData::new_u64(name),
            EventFlags::IN,
        )
    }
}

impl<T> AsFd for Reader<T> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.epoll.as_fd()
    }
}

fn note(fault: &mut Option<io::Error>, path: &Path, error: &io::Error) {
    let is_unplugged = Errno::from_io_error(error) == Some(Errno::NODEV);
    if !is_unplugged {
        let text = format!("{}: {error}", path.display());
        *fault = Some(io::Error::new(error.kind(), text));
    }
}
