//! Screendumps of every screen for a person to look at, and the README's animation:
//! `make pictures`.

#[path = "../../../common/console/tests/screens/samples.rs"]
mod samples;

use std::fs::{self, File};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use mousedyn_console::paint::{Painter, Palette};
use mousedyn_console::view::Blocks;
use mousedyn_console::vt::palette;
use mousedyn_console::wording;
use mousedyn_flow::screen::Escape;
use mousedyn_model::device::Kind;
use mousedyn_tests::guest::{Display, Guest};
use mousedyn_tests::order::{Hand, Order, Shape};
use mousedyn_tests::people::OWNER;
use mousedyn_tests::repository;

use crate::machine::{GREETING, Machine};

const KERNEL: (&str, Blocks) = ("kernel", Blocks::Halves);
const DEBIAN: (&str, Blocks) = ("Lat15-Fixed16", Blocks::Whole);
const LARGE: (&str, Blocks) = ("Lat15-Terminus32x16", Blocks::Whole);
const FRAME: Duration = Duration::from_millis(40);
/// A still picture is cut to this, since the emulated processor makes every wait long.
const LONGEST: Duration = Duration::from_millis(1500);

/// The frames of an animation. Each holds only the pixels that changed.
#[derive(Default)]
struct Film {
    size: (u16, u16),
    colours: Vec<[u8; 3]>,
    last: Vec<u8>,
    frames: Vec<(Instant, gif::Frame<'static>)>,
}

#[test]
#[ignore = "makes pictures in target/pictures"]
fn every_screen() {
    let folder = repository().join("target/pictures");
    fs::create_dir_all(&folder).unwrap();
    let screens = samples::all();
    for (display, fonts) in [
        (Display::Text, &[KERNEL, DEBIAN][..]),
        (Display::Pixels(1280, 720), &[LARGE]),
        (Display::Pixels(1920, 1080), &[KERNEL, DEBIAN]),
        (Display::Pixels(3840, 2160), &[KERNEL, DEBIAN]),
    ] {
        let mut guest = Guest::boot(display);
        guest.sh("chvt 2");
        for &(font, blocks) in fonts {
            if font != KERNEL.0 {
                guest.sh(&format!("setfont -C /dev/tty2 {font}"));
            }
            let (size, mut painter) = (guest.size(), Painter::new(Palette::Colours));
            for (name, screen) in &screens {
                let view = wording::view("alice at login", screen, Escape::Code);
                let frame = painter.paint(&view, size, blocks).unwrap();
                let bytes = palette::ours() + "\x1b[?25l" + &frame;
                fs::write(guest.share().join("frame"), bytes).unwrap();
                guest.sh("cat /host/frame >/dev/tty2; sleep .2");
                let (columns, rows) = size;
                guest.screendump(&folder.join(format!("{columns}x{rows}-{font}-{name}.png")));
            }
        }
    }
}

#[test]
#[ignore = "makes docs/login.gif"]
fn a_login() {
    let mut machine = Machine::bare(Display::Pixels(1024, 576)).install();
    machine.sh(include_str!("reset.sh"));
    machine.import(&[Kind::Mouse]);
    machine.guard("login", "nouserok");
    machine.plug(Shape::Mouse);
    let play = Order::Play {
        hand: Hand::of(OWNER),
        movements: None,
        until: None,
    };
    machine.sh("echo 0 >/sys/class/graphics/fbcon/cursor_blink; touch /home/alice/.hushlogin");
    machine.log_out();
    let mut film = Film::default();
    for (text, answer) in [("alice\n", "Password:"), ("secret\n", GREETING)] {
        for letter in text.chars() {
            film.shoot(&mut machine, 3);
            machine.type_text(&letter.to_string());
        }
        film.shoot_until(&mut machine, answer);
    }
    film.shoot(&mut machine, 40);
    machine.put("order", &serde_json::to_string(&play).unwrap());
    machine.sh("(cat /host/order >/run/puppet.in; cat /run/puppet.out) &");
    film.shoot_until(&mut machine, "alice@guest:~$");
    film.save(&repository().join("docs/login.gif"));
}

impl Film {
    fn shoot_until(&mut self, guest: &mut Guest, words: &str) {
        let has_come = (0..100).any(|_| {
            self.shoot(guest, 15);
            guest.screen().contains(words)
        });
        assert!(has_come, "no {words:?} in:\n{}", guest.screen());
        self.shoot(guest, 1);
    }

    fn shoot(&mut self, guest: &mut Guest, frames: usize) {
        for _ in 0..frames {
            let (now, path) = (Instant::now(), guest.share().join("frame.ppm"));
            guest.screendump(&path);
            self.add(now, &fs::read(path).unwrap());
            sleep(FRAME.saturating_sub(now.elapsed()));
        }
    }

    fn add(&mut self, time: Instant, ppm: &[u8]) {
        let parts: Vec<_> = ppm.splitn(5, u8::is_ascii_whitespace).collect();
        let number = |part| str::from_utf8(part).unwrap().parse::<u16>().unwrap();
        self.size = (number(parts[1]), number(parts[2]));
        let pixels = parts[4].as_chunks().0.iter().map(|colour| {
            let known = self.colours.iter().position(|known| known == colour);
            self.colours.extend(known.is_none().then_some(colour));
            known.unwrap_or(self.colours.len() - 1) as u8
        });
        let pixels: Vec<_> = pixels.collect();
        let width = usize::from(self.size.0);
        let is_new = |row: &usize| {
            let span = row * width..(row + 1) * width;
            self.last.get(span.clone()) != Some(&pixels[span])
        };
        let rows: Vec<_> = (0..self.size.1.into()).filter(is_new).collect();
        if let (Some(&top), Some(&bottom)) = (rows.first(), rows.last()) {
            let part = &pixels[top * width..(bottom + 1) * width];
            let height = (bottom + 1 - top) as u16;
            let mut frame = gif::Frame::from_indexed_pixels(self.size.0, height, part, None);
            frame.top = top as u16;
            self.frames.push((time, frame));
        }
        self.last = pixels;
    }

    fn save(mut self, path: &Path) {
        let (file, (width, height)) = (File::create(path).unwrap(), self.size);
        let colours = self.colours.as_flattened();
        let mut encoder = gif::Encoder::new(file, width, height, colours).unwrap();
        encoder.set_repeat(gif::Repeat::Infinite).unwrap();
        let ends = self.frames.iter().skip(1).map(|(time, _)| *time);
        let ends: Vec<_> = ends.chain([Instant::now() + LONGEST]).collect();
        for ((time, frame), end) in self.frames.iter_mut().zip(ends) {
            frame.delay = ((end - *time).min(LONGEST).as_millis() / 10) as u16;
            encoder.write_frame(frame).unwrap();
        }
    }
}
