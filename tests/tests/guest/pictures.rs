//! Screendumps of every screen, for a person to look at: `make pictures`.

use mousedyn_model::device::Kind;
use mousedyn_tests::guest::Display;
use mousedyn_tests::order::{Hand, Order, Shape};
use mousedyn_tests::people::{OWNER, STRANGER};
use mousedyn_tests::repository;

use crate::machine::{GREETING, Machine, PROMPT};

#[test]
#[ignore = "makes pictures in target/pictures"]
fn at_80x25() {
    tour(Display::Text, "80x25");
}

#[test]
#[ignore = "makes pictures in target/pictures"]
fn at_160x50() {
    tour(Display::Framebuffer, "160x50");
}

fn tour(display: Display, size: &str) {
    let folder = repository().join("target/pictures");
    std::fs::create_dir_all(&folder).unwrap();
    let mut machine = Machine::bare(display).install();
    for (font, load) in [
        ("kernel", "true"),
        (
            "lat15",
            "for n in 1 2; do chvt $n; setfont -C /dev/tty$n Lat15-Fixed16; done; chvt 1",
        ),
    ] {
        let mut number = 0;
        let mut shoot = |machine: &mut Machine, words: &str| {
            machine.wait_for(words);
            number += 1;
            machine.screendump(&folder.join(format!("{size}-{font}-{number:02}.png")));
        };
        machine.sh(include_str!("reset.sh"));
        machine.order(&Order::UnplugAll);
        machine.import(&[Kind::Mouse]);
        machine.guard("login", "nouserok");
        machine.log_out();
        machine.sh(load);
        machine.password("alice");
        shoot(&mut machine, "Waiting for a mouse");
        machine.plug(Shape::Mouse);
        shoot(&mut machine, GREETING);
        machine.order(&Order::Nudge);
        shoot(&mut machine, "Click to start");
        for sign in ["Click once", "Double-click"] {
            machine.begin(1);
            while !machine.screen().contains(sign) {
                machine.begin(1);
            }
            shoot(&mut machine, sign);
        }
        machine.order(&Order::Flood);
        shoot(&mut machine, "");
        machine.key(&["esc"]);
        let code = machine.codes[0].clone();
        machine.answer(PROMPT, &code);
        shoot(&mut machine, "You are in");
        machine.type_text("2");
        shoot(&mut machine, "Your recovery codes");
        machine.confirm("Your recovery codes");
        machine.wait_for("You are in");
        machine.type_text("1");
        shoot(&mut machine, "that you will log in with");
        machine.play_until(Hand::of(OWNER), "Replace the template");
        shoot(&mut machine, "Replace the template");
        machine.confirm("Replace the template");
        for words in ["Warm-up", "press + or -", "Ready", "Rest"] {
            machine.play_until(Hand::of(OWNER), words);
            shoot(&mut machine, words);
        }
        machine.key(&["esc"]);
        shoot(&mut machine, "Paused");
        machine.key(&["esc"]);
        shoot(&mut machine, "@guest:~$");
        for person in [OWNER, STRANGER] {
            machine.sh("chvt 2; mousedyn verify alice </dev/tty2 >/dev/null 2>&1 &");
            machine.play_until(Hand::of(person), "Speed along the way");
            shoot(&mut machine, "Differences");
            machine.type_text("\n");
            machine.sh("while pgrep -x mousedyn; do sleep .2; done");
        }
        machine.sh("echo 'offer-enrollment = [\"*\"]' >/etc/security/mousedyn.toml");
        machine.password("bob");
        shoot(&mut machine, "Add a second factor");
    }
}
