//! A console that others write to, that was left in odd modes, goes blank, or has another size.

use std::fs;

use mousedyn_model::device::Kind;
use mousedyn_tests::guest::Display;
use mousedyn_tests::order::Shape;

use crate::machine::{AUTH_ERR, GREETING, Machine, PROMPT};

/// A scroll region, origin and insert mode, reverse video, no UTF-8, and colours on top.
const ODD: &str = r"\033[5;9r\033[?6h\033[4h\033[?5h\033%%@\033[32;41m\033(0";
/// What comes out differently in each of those modes.
const PROBE: &str = r"\033[Hqü\033[Hx\n\n\n\n\n\033[Ay";
const GRAPHICS: &str = "0x4B3A, 1";

#[test]
fn the_task_is_drawn_again_whatever_else_is_done_to_the_console() {
    let mut machine = Machine::new();
    machine.start("max-tries=1 timeout=300", "auth");
    let seen = first_target(&mut machine);
    for disturbance in [
        "seq 99 >/dev/tty2",
        "timeout 3 yes >/dev/tty2 || true",
        &format!(r"printf '{ODD}\016\033]P0ff00ff\033[?25h\033]P' >/dev/tty2"),
        r"printf '\033c' >/dev/tty2; stty -F /dev/tty2 sane",
        "printf scribble | dd of=/dev/vcs2 bs=1 seek=900 status=none",
        "perl -MPOSIX -e 'print q(x) x 99; close STDOUT; tcflow(0, TCOOFF)' </dev/tty2 >&0",
        "stty -F /dev/tty2 rows 22; stty -F /dev/tty2 rows 25",
        "TERM=linux setterm --blank force </dev/tty2 >&0",
        &ioctl(GRAPHICS),
    ] {
        machine.sh(disturbance);
        assert!(comes_back(&mut machine, &seen), "{disturbance}");
    }
    machine.key(&["ctrl", "c"]);
    assert!(machine.result().ends_with(AUTH_ERR));
}

#[test]
fn a_console_in_odd_modes_shows_the_same_task_and_is_given_back_in_them() {
    let mut machine = Machine::new();
    let prepare = format!(r"printf '\033cone\ntwo{ODD}three' >/dev/tty2");
    let probe = format!("md5sum </dev/vcsa2; printf '{PROBE}' >/dev/tty2; md5sum </dev/vcsa2");
    let plain = greeting(&mut machine);
    let expected = machine.sh(&format!("{prepare}; {probe}"));
    machine.sh(&prepare);
    assert!(greeting(&mut machine) == plain);
    assert_eq!(machine.sh(&probe), expected);
}

#[test]
fn without_sysfs_a_console_still_gets_its_text_back() {
    let mut machine = Machine::new();
    let before = machine.sh(r"printf '\033cone\ntwo' >/dev/tty2; md5sum </dev/vcsa2");
    machine.sh("mount -t tmpfs none /sys");
    greeting(&mut machine);
    assert_eq!(machine.sh("umount /sys; md5sum </dev/vcsa2"), before);
}

#[test]
fn a_blank_screen_wakes_for_the_task() {
    let mut machine = Machine::new();
    let lit = greeting(&mut machine);
    machine.sh("TERM=linux setterm --blank force </dev/tty2 >&0");
    assert!(greeting(&mut machine) == lit);
}

#[test]
fn graphics_that_were_left_behind_give_way_and_a_display_servers_do_not() {
    let mut machine = Machine::new();
    let plain = greeting(&mut machine);
    machine.sh(&ioctl(GRAPHICS));
    assert!(greeting(&mut machine) == plain);
    // The keyboard is turned off, and the graphics are there again.
    machine.sh(&ioctl("0x4B45, 4"));
    machine.start("", "answer=none auth");
    let result = machine.result();
    machine.sh(&[ioctl("0x4B45, 3"), ioctl("0x4B3A, 0")].join("\n"));
    let unwrapped = result.replace("\nmousedyn:", "");
    assert!(unwrapped.contains("tty2 is showing graphics"), "{result}");
}

#[test]
fn a_login_fits_22_rows_and_doctor_tells_of_a_console_that_is_too_small() {
    let mut machine = Machine::new();
    machine.sh("chvt 2; stty -F /dev/tty2 rows 22");
    assert!(!machine.run("mousedyn doctor").1.contains("too small"));
    machine.match_owner();
    machine.sh("stty -F /dev/tty2 rows 16");
    let told = machine.run("mousedyn doctor").1;
    assert!(told.contains("PROBLEM  tty2 is too small"), "{told}");

    machine.sh("mousedyn doctor >/dev/tty2 || true");
    let screen = machine.screen();
    let is_whole = |word| told.split_whitespace().any(|whole| whole == word);
    assert!(screen.split_whitespace().all(is_whole), "{screen}");
    machine.sh("stty -F /dev/tty2 rows 25");
}

#[test]
fn what_is_said_at_login_breaks_between_words() {
    let mut machine = Machine::new();
    machine.sh("stty -F /dev/tty1 rows 16");
    machine.password("alice");
    let screen = machine.wait_for(PROMPT);
    machine.sh("stty -F /dev/tty1 rows 25");
    let said = screen
        .lines()
        .filter_map(|line| line.strip_prefix("mousedyn: "));
    let said = said.collect::<Vec<_>>().join(" ");
    assert!(
        said.ends_with("16 rows, and the task needs 64 and 18."),
        "{screen}"
    );
}

#[test]
fn a_command_borrows_a_console_that_no_display_manager_counts_up_to() {
    let mut machine = Machine::new();
    machine.sh("sleep 300 </dev/tty63 & echo $! >/run/holder; (: </dev/tty62); sleep 1");
    machine.start_command("mousedyn verify alice");
    machine.wait_for(GREETING);
    assert_eq!(machine.sh("fgconsole; kill $(cat /run/holder)"), "62\n");
    machine.key(&["esc"]);
    machine.result();
    assert_eq!(machine.sh("fgconsole"), "1\n");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_large_screen_stays_awake_admits_the_owner_and_gets_its_colours_back() {
    for (width, height, font) in [(1920, 1080, "true"), (3840, 2160, "setfont Lat15-Fixed16")] {
        let mut machine = Machine::bare(Display::Pixels(width, height)).install();
        machine.sh(include_str!("reset.sh"));
        machine.import(&[Kind::Mouse]);
        machine.plug(Shape::Mouse);
        // It goes blank after a minute. The cursor has the colour behind it, so that it cannot blink.
        machine.sh(&format!(
            r"chvt 2; {font}; printf '\033]P1123456\033[31;41m\033[J\033[9;1]\033[9;260H' >/dev/tty2; sleep 2"
        ));
        let before = (pixels(&mut machine), machine.sh("md5sum </dev/vcsa2"));
        machine.start("max-tries=3 timeout=300", "auth");
        let seen = first_target(&mut machine);
        let has_halves = machine.sh(r"grep -caP '\x80\x25\0\0' /dev/vcsu || true") != "0\n";
        assert_eq!(has_halves, font == "true");
        machine.sh("sleep 65");
        assert!(body(&mut machine) == seen);
        // While the task is stopped, the kernel's messages can be seen to arrive.
        machine.sh("pkill -STOP -x mousedyn-auth
            for n in $(seq 6); do echo '<2>a message' >/dev/kmsg; done
            grep -q 'a message' /dev/vcs; pkill -CONT -x mousedyn-auth");
        assert!(comes_back(&mut machine, &seen));
        machine.wait_until("no message", |screen| !screen.contains("a message"));
        machine.finish_as_owner();
        assert_eq!(machine.sh("sleep 2; md5sum </dev/vcsa2"), before.1);
        assert!(pixels(&mut machine) == before.0, "at {width}x{height}");
        let columns = machine.size().0;
        let cursor = machine.sh("printf x >/dev/tty2; grep -abo x /dev/vcs2");
        assert_eq!(
            cursor,
            format!("{}:x\n", 8 * columns + columns.min(260) - 1)
        );
    }
}

/// Starts the task, and leaves it at the greeting. Gives what that looked like.
fn greeting(machine: &mut Machine) -> Vec<u8> {
    machine.start("", "auth");
    machine.wait_for("Esc recovery code");
    machine.sh("sleep .5");
    let seen = body(machine);
    machine.key(&["ctrl", "c"]);
    assert!(machine.result().ends_with(AUTH_ERR));
    seen
}

/// Goes past the greeting, and gives what the field looks like once the pointer is at rest.
fn first_target(machine: &mut Machine) -> Vec<u8> {
    machine.begin(0);
    machine.sh("sleep 2");
    body(machine)
}

fn comes_back(machine: &mut Machine, seen: &[u8]) -> bool {
    (0..50).any(|_| {
        machine.sh("sleep .2");
        body(machine) == seen
    })
}

/// The pixels without the top of the screen, where the time that is left may show.
fn body(machine: &mut Machine) -> Vec<u8> {
    let mut pixels = pixels(machine);
    pixels.split_off(pixels.len() / 10)
}

fn pixels(machine: &mut Machine) -> Vec<u8> {
    let path = machine.share().join("screen.ppm");
    machine.screendump(&path);
    fs::read(path).unwrap()
}

fn ioctl(request: &str) -> String {
    format!("perl -e 'ioctl(STDIN, {request}) or die' </dev/tty2")
}
