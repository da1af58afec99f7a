//! `mousedyn try`, as a newcomer runs it.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

#[test]
fn with_no_terminal_simulated_people_take_the_turns_and_say_so() {
    for arguments in [&["try"][..], &["try", "--simulate"]] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn"));
        command
            .args(arguments)
            .current_dir(&folder)
            .env("HOME", folder.path());
        let output = command.stdin(Stdio::null()).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && !text.contains('\x1b'), "{text}");
        assert!(text.contains("The simulated owner: Accepted"), "{text}");
        assert!(text.contains("A simulated stranger: Rejected"), "{text}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn in_a_terminal_it_draws_in_colour_and_gives_the_terminal_back() {
    let (_, during) = in_a_terminal("");
    assert_eq!(during.cell(0, 1).unwrap().bgcolor(), vt100::Color::Idx(4));
}

#[test]
fn without_colours_it_still_empties_a_console_that_has_no_alternate_screen() {
    let (bytes, during) = in_a_terminal("1");
    assert_eq!(during.cell(0, 1).unwrap().bgcolor(), vt100::Color::Default);
    let mut console = vt100::Parser::default();
    console.process("left over\r\n".repeat(23).as_bytes());
    console.process(
        String::from_utf8_lossy(&bytes)
            .replace("\x1b[?1049h", "")
            .as_bytes(),
    );
    assert!(!console.screen().contents().contains("over\n"));
}

/// Starts it, and ends it with Ctrl-C. Gives what it sent up to its first page, and that page.
fn in_a_terminal(no_color: &str) -> (Vec<u8>, vt100::Screen) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut window = File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&window).unwrap();
    let size = Winsize {
        ws_row: 24,
        ws_col: 80,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    termios::tcsetwinsize(&window, size).unwrap();
    let inside = || pty::ioctl_tiocgptpeer(&window, flags).unwrap();
    let mut child = Command::new("setsid")
        .args(["--ctty", env!("CARGO_BIN_EXE_mousedyn"), "try"])
        .env("NO_COLOR", no_color)
        .stdin(inside())
        .stdout(inside())
        .spawn()
        .unwrap();
    let (mut terminal, mut sent) = (vt100::Parser::default(), Vec::new());
    let mut wait_for = |window: &mut File, words: &str, hides_cursor: bool| {
        let is_there = |screen: &vt100::Screen| {
            screen.contents().contains(words) && screen.hide_cursor() == hides_cursor
        };
        while !is_there(terminal.screen()) {
            let mut bytes = [0; 4096];
            let count = window.read(&mut bytes).expect(words);
            terminal.process(&bytes[..count]);
            sent.extend(&bytes[..count]);
        }
        (sent.clone(), terminal.screen().clone())
    };
    let (bytes, during) = wait_for(&mut window, "Esc stop", true);
    assert!(during.alternate_screen());
    window.write_all(b"\x03").unwrap();
    let (_, after) = wait_for(&mut window, "Nothing was stored", false);
    assert!(!after.alternate_screen());
    assert_eq!(after.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    assert!(child.wait().unwrap().success());
    let modes = termios::tcgetattr(&window).unwrap().local_modes;
    assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON));
    (bytes, during)
}
