//! A recording's header, which also tells how the file is separated and where its title ends.

use csv::{ReaderBuilder, StringRecord, Trim};

pub const HEADER: [&str; 6] = ["time", "event", "x", "y", "name", "size"];
const SEPARATORS: [u8; 3] = *b",;\t";
/// The header must be within this many lines and bytes of the start.
const MOST_LINES: usize = 200;
const MOST_BYTES: usize = 1 << 20;
/// A line that has one of these events and a number is a row, and never part of a title.
const EVENTS: [&str; 4] = ["target", "move", "keydown", "gaze"];

pub struct Header {
    /// Where each of [`HEADER`] stands. Other columns, such as a row number, are passed over.
    pub columns: [usize; HEADER.len()],
    pub width: usize,
}

impl Header {
    pub fn of(record: &StringRecord) -> Option<Self> {
        let mut columns = [0; HEADER.len()];
        for (column, name) in columns.iter_mut().zip(HEADER) {
            let is_named = |&index: &usize| record[index].eq_ignore_ascii_case(name);
            let mut found = (0..record.len()).filter(is_named);
            *column = found.next().filter(|_| found.next().is_none())?;
        }
        let width = record.len();
        Some(Self { columns, width })
    }
}

/// The offset of the header's line, and its separator. Each line is read by itself, because a
/// title may have a quote that is never closed.
pub fn find(bytes: &[u8]) -> Option<(usize, u8)> {
    let top = &bytes[..bytes.len().min(MOST_BYTES)];
    let mut start = 0;
    for line in top.split(|byte| b"\r\n".contains(byte)).take(MOST_LINES) {
        for separator in SEPARATORS {
            match dialect(separator).from_reader(line).records().next() {
                Some(Ok(record)) if Header::of(&record).is_some() => {
                    return Some((start, separator));
                }
                Some(Ok(record)) if is_row(&record) => return None,
                _ => {}
            }
        }
        start += line.len() + 1;
    }
    None
}

pub fn dialect(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).trim(Trim::All);
    builder.has_headers(false).flexible(true);
    builder
}

fn is_row(record: &StringRecord) -> bool {
    let is_event = |field: &str| EVENTS.iter().any(|event| field.eq_ignore_ascii_case(event));
    record.iter().any(is_event) && record.iter().any(|field| field.parse::<f64>().is_ok())
}
