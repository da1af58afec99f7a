//! Writes a recording in the one plain form, of the many that can be read.

use std::fmt::Write;

use mousedyn_model::movement::Click;
use mousedyn_model::recording::{Button, Event, Recording, Row};

use super::header::HEADER;

/// Writes times to the microsecond and positions to a hundredth of a pixel.
pub fn to_csv(recording: &Recording) -> String {
    let mut text = HEADER.join(",") + "\n";
    for attempt in recording.attempts() {
        text.push_str("0,start,,,,\n");
        for row in attempt {
            write_row(&mut text, row).expect("writing to a string cannot fail");
        }
    }
    text
}

fn write_row(text: &mut String, row: &Row) -> std::fmt::Result {
    let (event, at, name, size) = match row.event {
        Event::Target {
            centre,
            click,
            width,
        } => {
            let name = match click {
                Some(Click::Single) => "single",
                Some(Click::Double) => "double",
                None => "look",
            };
            ("target", centre, name, width)
        }
        Event::Move(at) => ("move", Some(at), "", None),
        Event::Press(button, at) => ("press", Some(at), button_name(button), None),
        Event::Release(button, at) => ("release", Some(at), button_name(button), None),
        Event::KeyDown(ref label) => ("keydown", None, label.as_str(), None),
        Event::KeyUp(ref label) => ("keyup", None, label.as_str(), None),
        Event::Gaze(at) => ("gaze", at, "", None),
    };
    write!(text, "{},{event},", (row.time * 1e6).round() / 1e6)?;
    let pixels = |value: f64| (value * 100.0).round() / 100.0;
    match at {
        Some(at) => write!(text, "{},{},", pixels(at.x), pixels(at.y))?,
        None => write!(text, ",,")?,
    }
    if name.contains([',', '"', '\r', '\n']) {
        write!(text, "\"{}\",", name.replace('"', "\"\""))?;
    } else {
        write!(text, "{name},")?;
    }
    match size {
        Some(size) => writeln!(text, "{size}"),
        None => writeln!(text),
    }
}

fn button_name(button: Button) -> &'static str {
    match button {
        Button::Left => "left",
        Button::Right => "right",
        Button::Middle => "middle",
        Button::Other => "other",
    }
}
