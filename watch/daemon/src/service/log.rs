//! Lines for systemd, which reads the priority from each line's start.

use std::io::Write;

use mousedyn_model::text::plain;

#[derive(Clone, Copy)]
pub enum Priority {
    Critical = 2,
    Error = 3,
    Warning = 4,
    Info = 6,
}

pub fn log(priority: Priority, text: &str) {
    // A log that is not listening must not stop the watch.
    let _ = writeln!(std::io::stderr(), "<{}>{}", priority as u8, plain(text));
}

/// Logs an error that lasts only once, and not each time that it is met.
#[derive(Default)]
pub struct Trouble(Option<String>);

impl Trouble {
    pub fn note(&mut self, error: Option<String>) {
        if let Some(text) = error.as_ref().filter(|_| error != self.0) {
            log(Priority::Error, text);
        }
        self.0 = error;
    }
}
