//! Boots and drives the guest that rig/build.sh made.
//!
//! It has one emulated CPU and no network device, and its disk writes are discarded.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Long enough for a whole enrollment on a busy machine.
const PATIENCE: Duration = Duration::from_secs(900);

pub struct Guest {
    qemu: Child,
    agent: BufReader<UnixStream>,
    monitor: BufReader<UnixStream>,
    folder: TempDir,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Display {
    /// 80x25, and quick to draw on.
    Text,
    /// 160x50.
    Framebuffer,
    /// A framebuffer of this width and height, with the kernel's font of 8x16. The kernel's
    /// messages go to it.
    Pixels(u16, u16),
}

impl Guest {
    /// With BusyBox as init, which is quick. Neither udev nor logind is running.
    pub fn boot(display: Display) -> Self {
        Self::start(display, "busybox", 512)
    }

    /// With systemd as init, and so with udev, D-Bus, logind and the journal.
    pub fn boot_systemd(display: Display) -> Self {
        Self::start(display, "systemd", 512)
    }

    /// With systemd, memory for a whole desktop, and a screen that is small enough to draw.
    pub fn boot_large() -> Self {
        Self::start(Display::Pixels(800, 600), "systemd", 3072)
    }

    fn start(display: Display, init: &str, megabytes: u32) -> Self {
        let rig = crate::folder("MOUSEDYN_RIG", "target/rig");
        assert!(
            rig.join("stamp").exists(),
            "there is no guest; run `make test`"
        );
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("share")).unwrap();
        fs::write(folder.path().join("share/agent"), include_str!("agent.sh")).unwrap();
        let listen = |name| UnixListener::bind(folder.path().join(name)).unwrap();
        let (agent, monitor) = (listen("agent"), listen("monitor"));
        let mut qemu = spawn(command(&rig, folder.path(), display, init, megabytes));
        let mut accept = |listener: UnixListener| {
            listener.set_nonblocking(true).unwrap();
            loop {
                if let Ok((stream, _)) = listener.accept() {
                    stream.set_read_timeout(Some(PATIENCE)).unwrap();
                    return BufReader::new(stream);
                }
                let log = fs::read_to_string(folder.path().join("log")).unwrap();
                assert!(qemu.try_wait().unwrap().is_none(), "QEMU exited: {log}");
                sleep(Duration::from_millis(20));
            }
        };
        let (agent, monitor) = (accept(agent), accept(monitor));
        let mut guest = Self {
            qemu,
            agent,
            monitor,
            folder,
        };
        line(&mut guest.monitor);
        guest.monitor("qmp_capabilities", &json!({}));
        line(&mut guest.agent);
        // Probing can finish after init has started.
        guest.sh("until grep -q 'Name=.*Mouse' /proc/bus/input/devices; do sleep .1; done");
        guest
    }

    /// What the guest sees, read-only, as /host.
    pub fn share(&self) -> PathBuf {
        self.folder.path().join("share")
    }

    /// Runs bash as root, with no terminal. Gives the exit status and all output.
    pub fn run(&mut self, script: &str) -> (i32, String) {
        let (status, output) = self.ask_agent(&BASE64.encode(script));
        (status, String::from_utf8_lossy(&output).into_owned())
    }

    /// The same, where every command must succeed.
    #[track_caller]
    pub fn sh(&mut self, script: &str) -> String {
        let (status, output) = self.run(&format!("set -e\n{script}"));
        assert_eq!(status, 0, "{script}\n{output}");
        output
    }

    /// The text of the console that is on the screen.
    pub fn screen(&mut self) -> String {
        let (_, bytes) = self.ask_agent("screen");
        let letter = |cell: &[u8]| {
            if cell[0].is_ascii() {
                cell[0].into()
            } else {
                '#'
            }
        };
        let row = |cells: &[u8]| {
            cells
                .chunks(2)
                .map(letter)
                .collect::<String>()
                .trim_end()
                .to_owned()
        };
        let rows: Vec<_> = bytes[4..]
            // The header cannot count the columns of a large screen.
            .chunks((bytes.len() - 4) / usize::from(bytes[0]))
            .map(row)
            .collect();
        rows.join("\n").trim_end().to_owned()
    }

    /// The columns and rows of the console that is on the screen.
    pub fn size(&mut self) -> (u16, u16) {
        let size = self.sh("stty -F /dev/tty0 size");
        let (rows, columns) = size.trim().split_once(' ').unwrap();
        (columns.parse().unwrap(), rows.parse().unwrap())
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        self.wait_until(text, |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_there: impl Fn(&str) -> bool) -> String {
        let began = Instant::now();
        loop {
            let screen = self.screen();
            if is_there(&screen) {
                // A screen that changes while it is read has the old top and the new bottom.
                return Some(self.screen())
                    .filter(|again| is_there(again))
                    .unwrap_or(screen);
            }
            if began.elapsed() > Duration::from_secs(90) {
                let (_, log) = self.run("tail /var/log/messages || journalctl -n 10");
                panic!("{what:?} did not come:\n{screen}\n{log}");
            }
            sleep(Duration::from_millis(250));
        }
    }

    /// Presses and releases a chord of QEMU's key names, such as `["ctrl", "c"]`.
    pub fn key(&mut self, chord: &[&str]) {
        let event = |name: &&str, down| json!({"type": "key", "data": {"down": down, "key": {"type": "qcode", "data": name}}});
        let downs = chord.iter().map(|name| event(name, true));
        let events: Vec<_> = downs
            .chain(chord.iter().rev().map(|name| event(name, false)))
            .collect();
        self.monitor("input-send-event", &json!({ "events": events }));
    }

    pub fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            let lower = character.to_ascii_lowercase().to_string();
            match character {
                '\n' => self.key(&["ret"]),
                ' ' => self.key(&["spc"]),
                '-' => self.key(&["minus"]),
                '=' => self.key(&["equal"]),
                '/' => self.key(&["slash"]),
                '.' => self.key(&["dot"]),
                '_' => self.key(&["shift", "minus"]),
                '*' => self.key(&["shift", "8"]),
                'A'..='Z' => self.key(&["shift", &lower]),
                _ => self.key(&[&lower]),
            }
            sleep(Duration::from_millis(25));
        }
    }

    /// The name ends in .png or .ppm.
    pub fn screendump(&mut self, file: &Path) {
        let format = file.extension().unwrap().to_str();
        self.monitor("screendump", &json!({"filename": file, "format": format}));
    }

    fn ask_agent(&mut self, request: &str) -> (i32, Vec<u8>) {
        let request = format!("{request}\n");
        self.agent.get_mut().write_all(request.as_bytes()).unwrap();
        let reply = line(&mut self.agent);
        let (status, output) = reply.split_once(' ').unwrap();
        (
            status.parse().unwrap(),
            BASE64.decode(output.trim()).unwrap(),
        )
    }

    fn monitor(&mut self, command: &str, arguments: &Value) {
        let request = json!({"execute": command, "arguments": arguments}).to_string();
        self.monitor
            .get_mut()
            .write_all(request.as_bytes())
            .unwrap();
        loop {
            let reply: Value = serde_json::from_str(&line(&mut self.monitor)).unwrap();
            assert!(reply.get("error").is_none(), "{request}: {reply}");
            if reply.get("return").is_some() {
                return;
            }
        }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        drop(self.qemu.kill());
        drop(self.qemu.wait());
    }
}

fn command(rig: &Path, folder: &Path, display: Display, init: &str, megabytes: u32) -> Command {
    let log = fs::File::create(folder.join("log")).unwrap();
    let (card, text) = match display {
        Display::Text => ("VGA".to_owned(), " nomodeset"),
        Display::Framebuffer => ("VGA".to_owned(), ""),
        Display::Pixels(width, height) => (
            format!("VGA,xres={width},yres={height},vgamem_mb=128"),
            " fbcon=font:VGA8x16 console=tty0",
        ),
    };
    let mut command = Command::new("setpriv");
    command.args(["--pdeathsig", "KILL"]).arg(rig.join("qemu"));
    // With vmport on, the PS/2 mouse would become a VMMouse. The virtio keyboard loses no keys.
    let fixed = "-nodefaults -no-user-config -no-reboot -accel tcg -cpu Nehalem -smp 1 \
        -nic none -machine pc,vmport=off -display none -serial stdio \
        -device virtio-keyboard-pci -device virtio-serial-pci \
        -virtfs local,path=share,mount_tag=host,security_model=none,readonly=on \
        -chardev socket,id=agent,path=agent -device virtserialport,chardev=agent,nr=1 \
        -chardev socket,id=monitor,path=monitor -mon monitor,mode=control";
    command
        .args(["-device", &card, "-m", &megabytes.to_string()])
        .args(fixed.split_whitespace());
    command.arg("-kernel").arg(rig.join("kernel"));
    command.arg("-initrd").arg(rig.join("initrd"));
    let options = format!(
        "quiet panic=-1 mitigations=off cryptomgr.notests rig_init={init}{text} console=ttyS0"
    );
    let disk = format!(
        "file={}/root.img,format=raw,if=virtio,snapshot=on",
        rig.display()
    );
    command.args(["-append", &options, "-drive", &disk]);
    command
        .current_dir(folder)
        .env("TMPDIR", folder)
        .stdin(Stdio::null());
    command.stdout(log.try_clone().unwrap()).stderr(log);
    command
}

/// QEMU ends with the thread that started it, so that thread lasts as long as the process.
fn spawn(mut command: Command) -> Child {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        sender
            .send(command.spawn().expect("setpriv, from util-linux"))
            .unwrap();
        loop {
            thread::park();
        }
    });
    receiver.recv().unwrap()
}

fn line(stream: &mut BufReader<UnixStream>) -> String {
    let mut line = String::new();
    let length = stream
        .read_line(&mut line)
        .expect("an answer from the guest");
    assert!(length > 0, "QEMU exited");
    line
}
