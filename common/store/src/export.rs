//! The file that carries enrollments between machines. It is TOML, written and read one
//! enrollment at a time, so that memory does not grow with the number of users.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use mousedyn_flow::importing::Holding;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::Enrollment;
use mousedyn_flow::records::removals::Removals;
use mousedyn_flow::records::slot::Slot;
use serde::{Deserialize, Serialize};

use crate::error::{Error, cannot};
use crate::folder::MOST_BYTES;
use crate::format::STORE;

const OPENING: &[u8] = b"[[template]]";

#[derive(Serialize, Deserialize)]
pub struct Exported {
    pub user: String,
    #[serde(flatten)]
    pub enrollment: Enrollment,
    /// The user's codes, repeated with each enrollment, if `--codes` asked for them.
    pub codes: Option<Codes>,
}

pub struct Writer<W>(W);

#[derive(Deserialize)]
struct Section {
    /// Set in the first section. An export of format 1 or 2 has no [`Self::end`].
    has_end: Option<bool>,
    /// A file that is cut short could remove someone and lack their new enrollment.
    end: Option<toml::Table>,
    /// Only the first section has removals.
    #[serde(flatten)]
    removals: Removals,
    #[serde(default)]
    template: Vec<Exported>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut to: W, removals: &Removals) -> io::Result<Self> {
        write!(to, "has_end = true\n{}", STORE.encode(removals))?;
        Ok(Self(to))
    }

    pub fn add(&mut self, exported: &Exported) -> io::Result<()> {
        let section = BTreeMap::from([("template", [exported])]);
        let text = toml::to_string(&section).map_err(io::Error::other)?;
        write!(self.0, "\n{text}")
    }

    pub fn finish(mut self) -> io::Result<()> {
        writeln!(self.0, "\n[end]")
    }
}

/// As [`read`], with all of a user's enrollments at once, which a [`Writer`] is given in a row.
pub fn read_by_user<E: From<Error>>(
    from: impl BufRead,
    path: &Path,
    mut each: impl FnMut(&str, Holding) -> Result<(), E>,
) -> Result<(), E> {
    let mut open: Option<(String, Holding)> = None;
    read(from, path, |exported| {
        let is_complete = |(user, held): &mut (String, Holding)| {
            *user != exported.user || held.enrollments.len() == Slot::all().count()
        };
        if let Some((user, held)) = open.take_if(is_complete) {
            each(&user, held)?;
        }
        let (_, held) = open.get_or_insert_with(|| (exported.user, Holding::default()));
        held.enrollments.push(exported.enrollment);
        held.codes.merge(&exported.codes.unwrap_or_default(), false);
        Ok::<_, E>(())
    })?;
    open.map_or(Ok(()), |(user, held)| each(&user, held))
}

/// Stops at the first fault. `path` is only for errors.
pub fn read<E: From<Error>>(
    mut from: impl BufRead,
    path: &Path,
    mut each: impl FnMut(Exported) -> Result<(), E>,
) -> Result<Removals, E> {
    let start = from.fill_buf().map_err(cannot("read", path))?;
    if matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        let why = "it was saved as UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`";
        return Err(Error::invalid(path, why).into());
    }
    let mut first = None;
    let (mut section, mut lines, mut lines_before) = (Vec::new(), 0, 0);
    loop {
        let start = section.len();
        let mut bounded = (&mut from).take((MOST_BYTES + 1 - start) as u64);
        let length = bounded.read_until(b'\n', &mut section);
        let is_last = length.map_err(cannot("read", path))? == 0;
        if section.len() > MOST_BYTES {
            let why = format!(
                "an enrollment in it passes the limit of {} MiB",
                MOST_BYTES >> 20
            );
            return Err(Error::invalid(path, why).into());
        }
        if is_last || section[start..].trim_ascii() == OPENING {
            let text = str::from_utf8(&section[..start]);
            let text = text.map_err(|_| Error::invalid(path, "it is not UTF-8 text"))?;
            let cure = "make it again with `mousedyn export`";
            let part: Section = STORE.decode_part(text, lines_before, path, cure)?;
            let (_, has_end) = first.get_or_insert((part.removals, part.has_end));
            if is_last && *has_end == Some(true) && part.end.is_none() {
                let why = format!("it is cut short before its last line, `[end]`; {cure}");
                return Err(Error::invalid(path, why).into());
            }
            part.template.into_iter().try_for_each(&mut each)?;
            // The version was checked in the first section, and each later one is given it again.
            section.splice(..start, STORE.encode(&Removals::default()).bytes());
            lines_before = lines.max(1) - 1;
        }
        if is_last {
            return Ok(first.unwrap_or_default().0);
        }
        lines += 1;
    }
}
