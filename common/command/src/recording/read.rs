//! Reads a recording as people and spreadsheets save it.

use std::io::Read;

use csv::{ErrorKind, StringRecord};
use mousedyn_model::movement::{Click, Point};
use mousedyn_model::recording::{Button, Event, Recording, Row};

use super::header::{self, HEADER, Header};

/// Hours of input from an ordinary mouse.
pub const MOST_BYTES: usize = 64 << 20;
const MOST_ATTEMPTS: usize = 20_000;
/// A row takes 56 bytes of memory, however short its text. A file of ordinary rows reaches
/// [`MOST_BYTES`] first.
const MOST_ROWS: usize = 4_000_000;
const MOST_MARKS: usize = 250_000;
/// In bytes, roughly: the reader fetches a few thousand ahead.
const LONGEST_ROW: u64 = 1 << 20;
const LONGEST_LABEL: usize = 256;

/// Bounds pixels and seconds, so that no arithmetic on them can overflow.
const LARGEST: f64 = 1e7;

/// Messages never quote the file, which holds a person's traces.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("larger than the limit of {} MiB; split it", MOST_BYTES >> 20)]
    TooLarge,
    #[error("no attempts in it; each begins with a `start` row")]
    Empty,
    #[error("line {line}: {fault}")]
    Line { line: usize, fault: Fault },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("not UTF-8 text; save it as UTF-8")]
    Encoding,
    #[error("the header must name each of `{}` once, separated by commas, semicolons or tabs", HEADER.join(","))]
    Header,
    #[error("a value where none belongs; write numbers with a decimal point and no commas")]
    Columns,
    #[error(
        "`{0}` mixes points and commas with other numbers; save it with no thousands separators"
    )]
    Marks(&'static str),
    #[error("`{0}` must be a number between -{LARGEST} and {LARGEST}")]
    Number(&'static str),
    #[error("`size` must be above zero, or empty")]
    Size,
    #[error("`event` must be start, target, move, press, release, keydown, keyup or gaze")]
    Event,
    #[error("a target's `name` must be single, double or look")]
    Target,
    #[error("a press or release needs the button in `name`, such as left")]
    Button,
    #[error("an attempt must begin with a `start` row")]
    NoStart,
    #[error("time runs backward; put the rows in order, with a `start` row before each attempt")]
    Backward,
    #[error("more than the limit of {MOST_ATTEMPTS} attempts; split the file")]
    TooManyAttempts,
    #[error(
        "more than the limit of {MOST_ROWS} rows, or of {MOST_MARKS} targets and presses; split the file"
    )]
    TooManyRows,
    #[error("longer than the limit of {} MiB for a row", LONGEST_ROW >> 20)]
    LongRow,
    #[error("a key's `name` is longer than the limit of {LONGEST_LABEL} bytes")]
    LongLabel,
}

pub fn from_csv(bytes: &[u8]) -> Result<Recording, ReadError> {
    if bytes.len() > MOST_BYTES {
        return Err(ReadError::TooLarge);
    }
    // Without a header, the first row's fault is told.
    let (start, separator) = header::find(bytes).unwrap_or((0, b','));
    let mut csv = header::dialect(separator).from_reader(bytes[start..].take(LONGEST_ROW));
    let mut reader = Reader::default();
    let mut record = StringRecord::new();
    loop {
        let offset = start + csv.position().byte() as usize;
        csv.get_mut().set_limit(LONGEST_ROW);
        let taken = match csv.read_record(&mut record) {
            _ if csv.get_ref().limit() == 0 => Err(Fault::LongRow),
            Ok(true) => reader.take(&record),
            Ok(false) => break,
            Err(error) if matches!(error.kind(), ErrorKind::Utf8 { .. }) => Err(Fault::Encoding),
            Err(_) => Err(Fault::Columns),
        };
        taken.map_err(|fault| ReadError::Line {
            line: line_of_record(bytes, offset),
            fault,
        })?;
    }
    if reader.attempts.is_empty() {
        return Err(ReadError::Empty);
    }
    Ok(Recording::from_attempts(reader.attempts))
}

#[derive(Default)]
struct Reader {
    attempts: Vec<Vec<Row>>,
    rows: usize,
    /// Targets and presses, each of which may become a movement.
    marks: usize,
    header: Option<Header>,
    numbers: Numbers,
    latest: f64,
}

/// Reads numbers with a decimal point or a decimal comma.
#[derive(Default)]
struct Numbers {
    /// The file's mark. Another one would be a thousands separator, and `1,234` could be either.
    mark: Option<char>,
}

impl Reader {
    fn take(&mut self, record: &StringRecord) -> Result<(), Fault> {
        if record.iter().all(str::is_empty) {
            return Ok(());
        }
        // The csv crate's own header handling would refuse a second, where two files were joined.
        if let Some(header) = Header::of(record) {
            (self.header, self.numbers) = (Some(header), Numbers::default());
            return Ok(());
        }
        let header = self.header.as_ref().ok_or(Fault::Header)?;
        // Spreadsheets add empty columns at the end, and people leave them out.
        if record
            .iter()
            .skip(header.width)
            .any(|field| !field.is_empty())
        {
            return Err(Fault::Columns);
        }
        self.take_row(
            header
                .columns
                .map(|column| record.get(column).unwrap_or("")),
        )
    }

    fn take_row(&mut self, [time, event, x, y, name, size]: [&str; 6]) -> Result<(), Fault> {
        let time = self.numbers.read(time, "time")?;
        let attempts = &mut self.attempts;
        if event.eq_ignore_ascii_case("start") {
            if attempts.len() == MOST_ATTEMPTS {
                return Err(Fault::TooManyAttempts);
            }
            attempts.push(Vec::new());
            self.latest = time;
            return Ok(());
        }
        let event = parse_event(&mut self.numbers, [event, x, y, name, size])?;
        let attempt = attempts.last_mut().ok_or(Fault::NoStart)?;
        if time < self.latest {
            return Err(Fault::Backward);
        }
        self.rows += 1;
        self.marks += usize::from(matches!(event, Event::Target { .. } | Event::Press(..)));
        if self.rows > MOST_ROWS || self.marks > MOST_MARKS {
            return Err(Fault::TooManyRows);
        }
        self.latest = time;
        attempt.push(Row { time, event });
        Ok(())
    }
}

fn parse_event(
    numbers: &mut Numbers,
    [event, x, y, name, size]: [&str; 5],
) -> Result<Event, Fault> {
    let is = str::eq_ignore_ascii_case;
    let has_point = !x.is_empty() || !y.is_empty();
    let mut point = || Ok(Point::new(numbers.read(x, "x")?, numbers.read(y, "y")?));
    let button = || match name {
        "" => Err(Fault::Button),
        _ if is(name, "left") => Ok(Button::Left),
        _ if is(name, "right") => Ok(Button::Right),
        _ if is(name, "middle") => Ok(Button::Middle),
        _ => Ok(Button::Other),
    };
    let label = || {
        (name.len() <= LONGEST_LABEL)
            .then(|| name.to_owned())
            .ok_or(Fault::LongLabel)
    };
    match event {
        // A comma inside a number would otherwise pass for another position.
        _ if (is(event, "move") || is(event, "gaze")) && !name.is_empty() => Err(Fault::Columns),
        _ if is(event, "move") => Ok(Event::Move(point()?)),
        _ if is(event, "press") => Ok(Event::Press(button()?, point()?)),
        _ if is(event, "release") => Ok(Event::Release(button()?, point()?)),
        _ if is(event, "target") => {
            let click = match name {
                _ if is(name, "single") => Some(Click::Single),
                _ if is(name, "double") => Some(Click::Double),
                _ if is(name, "look") => None,
                _ => return Err(Fault::Target),
            };
            let centre = has_point.then(point).transpose()?;
            let width = (!size.is_empty())
                .then(|| numbers.read(size, "size"))
                .transpose()?;
            if width.is_some_and(|width| width <= 0.0) {
                return Err(Fault::Size);
            }
            Ok(Event::Target {
                centre,
                click,
                width,
            })
        }
        _ if is(event, "gaze") => has_point.then(point).transpose().map(Event::Gaze),
        _ if is(event, "keydown") => Ok(Event::KeyDown(label()?)),
        _ if is(event, "keyup") => Ok(Event::KeyUp(label()?)),
        _ => Err(Fault::Event),
    }
}

impl Numbers {
    fn read(&mut self, field: &str, column: &'static str) -> Result<f64, Fault> {
        let mut marks = field.chars().filter(|sign| matches!(sign, '.' | ','));
        if marks.any(|mark| *self.mark.get_or_insert(mark) != mark) {
            return Err(Fault::Marks(column));
        }
        let value = match self.mark {
            Some(',') => field.replace(',', ".").parse::<f64>(),
            _ => field.parse(),
        };
        let value = value.ok().filter(|value| value.abs() <= LARGEST);
        value.ok_or(Fault::Number(column))
    }
}

/// The csv crate's own count stops short of the blank lines and the `\n` of a CRLF before a record.
fn line_of_record(bytes: &[u8], offset: usize) -> usize {
    let breaks = bytes[offset..]
        .iter()
        .take_while(|byte| b"\r\n".contains(byte));
    let before = bytes[..offset].iter().chain(breaks);
    1 + before.filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::recording::to_csv;

    const CLEAN: &str = "time,event,x,y,name,size\n0,start,,,,\n0,target,300,200,double,64\n\
        0,move,10,20,,\n0.4,move,299.5,201,,\n0.5,press,299.5,201,left,\n0.6,release,299.5,201,left,\n\
        0.7,press,299.5,201,left,\n0.8,release,299.5,201,left,\n0.8,target,,,single,\n0.9,move,5,5,,\n";

    fn read(text: &str) -> Result<Recording, ReadError> {
        from_csv(text.as_bytes())
    }

    #[test]
    fn movements_survive_a_round_trip() {
        let movements = read(CLEAN).unwrap().movements();
        assert_eq!(movements[0][0].presses.len(), 2);
        assert_eq!(movements[0][1].path[0].time, 0.1);
        assert_eq!(to_csv(&Recording::from_movements(&movements)), CLEAN);
    }

    #[test]
    fn keys_gaze_and_other_buttons_survive_a_round_trip() {
        let text = CLEAN.to_owned()
            + "1,keydown,,,\",\",\n1.1,keyup,,,\"\"\"\",\n1.2,gaze,3,4,,\n1.3,gaze,,,,\n1.4,press,1,2,right,\n";
        let recording = read(&text).unwrap();
        let rows = &recording.attempts()[0];
        assert_eq!(rows[rows.len() - 5].event, Event::KeyDown(",".into()));
        assert_eq!(to_csv(&recording), text);
    }

    #[test]
    fn a_file_as_people_save_it_reads_the_same() {
        let each_line =
            |edit: fn(&str) -> String| CLEAN.lines().map(|line| edit(line) + "\n").collect();
        for saved in [
            CLEAN.replace('\n', "\r\n"),
            format!("\u{feff}{CLEAN}"),
            CLEAN.replace('\n', "\n\n,,,,,\n  \n"),
            CLEAN.replace(',', " , "),
            CLEAN.replace('\n', ",,\n"),
            CLEAN.replace(",,\n", "\n"),
            CLEAN.to_uppercase(),
            CLEAN.replace("0,move,10", "-0,move,10"),
            each_line(|line| format!("7,{line},a note")),
            each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
            CLEAN.trim_end().to_owned(),
            CLEAN.replace(',', ";"),
            CLEAN.replace(',', "\t"),
            CLEAN.replace(',', ";").replace('.', ","),
            CLEAN.replace(',', "\t").replace('.', ","),
            each_line(|line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
            format!("Alice, Monday; 24\" screen\n\"time\nStart,9\n\n{CLEAN}"),
            format!("\u{feff}sep=;\r\nTitle;;\r\n{}", CLEAN.replace(',', ";")),
            format!("Title\n{CLEAN}").replace('\n', "\r"),
        ] {
            assert_eq!(read(&saved).unwrap(), read(CLEAN).unwrap(), "{saved:?}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (good, bad, line, fault) in [
            ("time,", "when,", 1, Fault::Header),
            ("0,start,,,,\n", "", 2, Fault::NoStart),
            ("double", "triple", 3, Fault::Target),
            (",64", ",0", 3, Fault::Size),
            ("10,20", "NaN,20", 4, Fault::Number("x")),
            ("10,20", "10,inf", 4, Fault::Number("y")),
            ("0,move", "0,hover", 4, Fault::Event),
            ("0.5,press", "0.3,press", 6, Fault::Backward),
            ("0.5,press,299.5", "0,5,press,299,5", 6, Fault::Columns),
            ("0.4,move,299.5", "0.4,move,299,5", 5, Fault::Columns),
            ("size", "size,x", 1, Fault::Header),
        ] {
            let expected = Err(ReadError::Line { line, fault });
            let text = CLEAN.replacen(good, bad, 1);
            assert_eq!(read(&text), expected);
            assert_eq!(read(&text.replace('\n', "\r\n")), expected);
        }
    }

    #[test]
    fn thousands_separators_and_rows_above_the_header_are_not_guessed_at() {
        let tabs = format!("Title\n{}", CLEAN.replace(',', "\t"));
        let commas = tabs.replace('.', ",");
        for (text, line, fault) in [
            (tabs.replace("5\t5", "1,005\t5"), 12, Fault::Marks("x")),
            (commas.replace("5\t5", "5\t1.005"), 12, Fault::Marks("y")),
            (CLEAN.replace("time", "when") + CLEAN, 1, Fault::Header),
        ] {
            assert_eq!(read(&text), Err(ReadError::Line { line, fault }));
        }
    }

    #[test]
    fn input_past_a_limit_is_refused() {
        assert_eq!(read(""), Err(ReadError::Empty));
        assert_eq!(read(&" ".repeat(MOST_BYTES + 1)), Err(ReadError::TooLarge));
        let many = CLEAN.to_owned() + &"0,start\n".repeat(MOST_ATTEMPTS);
        let error = read(&many).unwrap_err().to_string();
        assert!(error.contains("limit of 20000 attempts"), "{error}");
        for (rows, expected) in [
            ("1,gaze\n".repeat(MOST_ROWS), Fault::TooManyRows),
            ("1,target,,,look\n".repeat(MOST_MARKS), Fault::TooManyRows),
            (",,,\"\n\"".repeat(LONGEST_ROW as usize), Fault::LongRow),
            (
                format!("1,keyup,,,{}", "k".repeat(LONGEST_LABEL + 1)),
                Fault::LongLabel,
            ),
        ] {
            let error = read(&(CLEAN.to_owned() + &rows)).err();
            assert!(matches!(error, Some(ReadError::Line { fault, .. }) if fault == expected));
        }
    }

    #[test]
    fn other_signals_and_a_stray_release_leave_the_movement_alone() {
        let extra =
            "0.1,keydown,,,a,\n0.1,gaze,,,,\n0.2,press,1,1,right,\n0.2,release,1,1,left,\n0.4,move";
        let noisy = read(&CLEAN.replace("0.4,move", extra)).unwrap();
        assert_eq!(noisy.movements(), read(CLEAN).unwrap().movements());
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn whatever_reads_has_finite_ordered_times(at in 0..CLEAN.len(), noise in "[-0-9.,eE\n\"a-z]{0,4}") {
            let text = format!("{}{noise}{}", &CLEAN[..at], &CLEAN[at..]);
            for movement in read(&text).iter().flat_map(Recording::movements).flatten() {
                prop_assert!(movement.path.is_sorted_by_key(|sample| sample.time));
                prop_assert!(movement.path.iter().all(|s| s.time >= 0.0 && s.at.x.is_finite()));
            }
        }
    }
}
