//! Which files in /dev/input belong to seat0, and when that may have changed.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::DirEntryExt;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::description::Origin;

const NODES: &str = "dev/input";
const CLASS: &str = "sys/class/input";
/// udev moves a device's record into this folder once it has run its rules on the device.
const RECORDS: &str = "run/udev/data";

pub struct Finder {
    root: PathBuf,
    /// Becomes readable when [`Self::find`] may have another answer.
    pub changes: OwnedFd,
}

/// A path and its inode, since a node that is made anew is another device.
pub type Found = (PathBuf, u64);

impl Finder {
    pub fn new(root: &Path) -> io::Result<Self> {
        Ok(Self {
            root: root.to_owned(),
            changes: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?,
        })
    }

    pub fn find(&self) -> io::Result<Vec<Found>> {
        while rustix::io::read(&self.changes, &mut [0; 1024]).is_ok() {}
        let flags = WatchFlags::CREATE | WatchFlags::ATTRIB | WatchFlags::MOVED_TO;
        for folder in ["dev", NODES, RECORDS] {
            // /dev/input exists only while there is a device, and the records only with udev.
            let _ = inotify::add_watch(&self.changes, self.root.join(folder), flags);
        }
        let is_ours = |name: &str| name.starts_with("event") && self.is_on_seat0(name);
        let entries = fs::read_dir(self.root.join(NODES))?.flatten();
        let ours = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
        Ok(ours.map(|entry| (entry.path(), entry.ino())).collect())
    }

    /// Whatever cannot be read is left empty.
    pub fn origin(&self, node: &Path) -> Origin {
        let name = node.file_name().unwrap_or_default().to_string_lossy();
        let [own, parent] = self.records(&name).map(Result::unwrap_or_default);
        let machine = fs::read_to_string(self.root.join("sys/class/dmi/id/modalias"));
        let hardware = self.root.join(CLASS).join(&*name).join("device/device");
        Origin {
            parent: fs::canonicalize(hardware).ok(),
            udev: properties(&parent).chain(properties(&own)).collect(),
            machine: machine.unwrap_or_default(),
        }
    }

    /// What udev has on the node, and on the input device that is its parent.
    fn records(&self, name: &str) -> [io::Result<Vec<u8>>; 2] {
        let sys = self.root.join(CLASS).join(name);
        let record = |id: String| fs::read(self.root.join(RECORDS).join(id));
        let own = fs::read_to_string(sys.join("dev"))
            .and_then(|numbers| record(format!("c{}", numbers.trim())));
        let parent = fs::read_link(sys.join("device")).and_then(|link| {
            let name = link.file_name().unwrap_or_default();
            record(format!("+input:{}", name.display()))
        });
        [own, parent]
    }

    /// libinput takes the seat from the node's record, and logind from its parent's. udev copies
    /// a hub's seat down to both.
    fn is_on_seat0(&self, name: &str) -> bool {
        let [own, parent] = self.records(name);
        let allows = |record: io::Result<Vec<u8>>, if_missing| match record {
            Ok(record) => !names_another_seat(&record),
            Err(error) => error.kind() == ErrorKind::NotFound && if_missing,
        };
        // The kernel makes a node before udev has chosen its seat. This is libudev's test for udev.
        let has_udev = self.root.join("run/udev/control").exists();
        allows(own, !has_udev) && allows(parent, true)
    }
}

fn names_another_seat(record: &[u8]) -> bool {
    properties(record).any(|(name, seat)| name == "ID_SEAT" && !matches!(&*seat, "" | "seat0"))
}

fn properties(record: &[u8]) -> impl Iterator<Item = (String, String)> {
    record.split(|&byte| byte == b'\n').filter_map(|line| {
        let line = String::from_utf8_lossy(line.strip_prefix(b"E:")?);
        let (name, value) = line.split_once('=')?;
        Some((name.to_owned(), value.to_owned()))
    })
}

#[cfg(test)]
mod tests {
    use rustix::event::{PollFd, PollFlags, poll};
    use tempfile::TempDir;

    use super::*;

    const NODE: &str = "c13:69";
    const PARENT: &str = "+input:input12";

    /// The files that the kernel and udev make, under a temporary root.
    struct Machine(TempDir, Finder);

    impl Machine {
        fn without_udev() -> Self {
            let root = TempDir::new().unwrap();
            fs::create_dir(root.path().join("dev")).unwrap();
            let finder = Finder::new(root.path()).unwrap();
            Self(root, finder)
        }

        fn with_udev() -> Self {
            let machine = Self::without_udev();
            machine.write("run/udev/control", b"");
            fs::create_dir(machine.path(RECORDS)).unwrap();
            machine
        }

        fn path(&self, name: &str) -> PathBuf {
            self.0.path().join(name)
        }

        fn write(&self, name: &str, bytes: &[u8]) {
            fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
            fs::write(self.path(name), bytes).unwrap();
        }

        fn plug(&self) {
            self.write("sys/class/input/event5/dev", b"13:69\n");
            let link = self.path("sys/class/input/event5/device");
            std::os::unix::fs::symlink("../../input12", link).unwrap();
            self.write("dev/input/event5", b"");
            self.write("dev/input/mouse0", b"");
        }

        fn record(&self, id: &str, line: &str) {
            let before = b"I:7\nE:NAME=\"\xff\"\nE:ID_FOR_SEAT=input-usb\n";
            self.write("new", &[before, line.as_bytes(), b"\nV:1\n"].concat());
            fs::rename(self.path("new"), self.path(RECORDS).join(id)).unwrap();
        }

        fn count(&self) -> usize {
            self.1.find().unwrap().len()
        }

        fn has_news(&self) -> bool {
            let mut polled = [PollFd::new(&self.1.changes, PollFlags::IN)];
            poll(&mut polled, Some(&Default::default())).unwrap() == 1
        }
    }

    #[test]
    fn without_udev_every_event_node_counts_even_the_first_to_be_plugged_in() {
        let machine = Machine::without_udev();
        assert_eq!(machine.1.find().unwrap_err().kind(), ErrorKind::NotFound);
        machine.plug();
        assert!(machine.has_news());
        assert_eq!(machine.count(), 1);
    }

    #[test]
    fn with_udev_a_node_counts_and_is_announced_once_its_record_is_written() {
        let machine = Machine::with_udev();
        machine.plug();
        machine.record(PARENT, "G:seat");
        assert_eq!(machine.count(), 0);
        assert!(!machine.has_news());
        machine.record(NODE, "E:ID_INPUT=1");
        assert!(machine.has_news());
        assert_eq!(machine.count(), 1);
    }

    #[test]
    fn another_seat_on_the_node_or_on_its_parent_rules_it_out() {
        for (own, parent, count) in [
            ("seat0", "seat0", 1),
            ("", "", 1),
            ("seat1", "", 0),
            ("", "seat1", 0),
            ("seat0", "seat-usb-1", 0),
            ("seat01", "seat0", 0),
        ] {
            let machine = Machine::with_udev();
            machine.plug();
            machine.record(NODE, &format!("E:ID_SEAT={own}"));
            machine.record(PARENT, &format!("E:ID_SEAT={parent}"));
            assert_eq!(machine.count(), count, "{own:?} under {parent:?}");
        }
    }

    #[test]
    fn a_device_that_is_given_to_another_seat_stays_there_when_udev_stops() {
        let machine = Machine::with_udev();
        machine.plug();
        machine.record(NODE, "");
        assert_eq!(machine.count(), 1);
        machine.record(NODE, "E:ID_SEAT=seat1");
        assert!(machine.has_news());
        assert_eq!(machine.count(), 0);
        fs::remove_file(machine.path("run/udev/control")).unwrap();
        assert_eq!(machine.count(), 0);
    }

    #[test]
    fn a_node_s_origin_has_its_hardware_and_its_own_properties_over_its_parent_s() {
        let machine = Machine::with_udev();
        machine.plug();
        machine.record(PARENT, "E:ID_INPUT_MOUSE=1\nE:ID_INPUT=1");
        machine.record(NODE, "E:ID_INPUT_MOUSE=0");
        let origin = || machine.1.origin(&machine.path("dev/input/event5"));
        assert_eq!(origin().udev["ID_INPUT_MOUSE"], "0");
        assert_eq!(origin().udev["ID_INPUT"], "1");
        assert_eq!(origin().parent, None);
        machine.write("sys/class/input12/name", b"");
        machine.write("sys/serio1/id", b"");
        let link = machine.path("sys/class/input12/device");
        std::os::unix::fs::symlink("../../serio1", link).unwrap();
        assert!(origin().parent.unwrap().ends_with("sys/serio1"));
    }

    #[test]
    fn a_record_that_cannot_be_read_rules_the_node_out() {
        let machine = Machine::with_udev();
        machine.plug();
        machine.record(NODE, "");
        fs::create_dir(machine.path(RECORDS).join(PARENT)).unwrap();
        assert_eq!(machine.count(), 0);
    }
}
