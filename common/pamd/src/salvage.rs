//! Saving what an administrator has written into the files that `setup` made outside pam.d.

use crate::block;
use crate::error::Result;
use crate::files::{Files, backup};
use crate::names::FALLBACK;
use crate::parse::{self, Directive, Entry};
use crate::place::{self, ENDING, MOVED};

/// The end of the name of a copy that [`keep_copy`] makes.
pub const COPY: &str = ".edited";

/// Plans the end of the service's companion file, and gives the service's text with the edits
/// that were made there.
pub(crate) fn companion(files: &mut Files, service: &str, text: &str) -> Result<String> {
    let name = place::companion(service);
    let Some(moved) = files.read_own(&name)? else {
        return Ok(text.to_owned());
    };
    let ours = block::added(&format!("auth substack {name}"));
    let folded = match parse::lines(text).iter().position(|line| *line == ours) {
        Some(at) => fold(text, at, &moved),
        // The administrator has made the file their own.
        None if (parse::entries(text).iter()).any(|entry| entry.text.contains(&name)) => {
            return Ok(text.to_owned());
        }
        // The service's file has been replaced, so the edits have no place to go back to.
        None => {
            let original = files.read_own(&backup(service))?.unwrap_or_default();
            let lines: String = parse::entries(&original).iter().map(place::moved).collect();
            keep_copy(files, &name, &(lines + ENDING))?;
            text.to_owned()
        }
    };
    files.plan(&name, None)?;
    Ok(folded)
}

/// Plans a copy of a file that is about to be replaced, if it has a line that `ours` lacks.
pub(crate) fn keep_copy(files: &mut Files, name: &str, ours: &str) -> Result<()> {
    let (text, ours) = (files.read_own(name)?, parse::entries(ours));
    let is_ours = |entry: &Entry| ours.iter().any(|own| is_same(&own.text, &entry.text));
    let Some(text) = text.filter(|text| !parse::entries(text).iter().all(is_ours)) else {
        return Ok(());
    };
    let copy = format!("{name}{COPY}");
    let earlier = files.read_own(&copy)?.unwrap_or_default();
    files.plan(&copy, Some(earlier + &text))
}

/// Lines that were moved and are still there come back as they were written. Those that have
/// gone stay away, and new ones keep their place in the order. `at` is the substack's line.
fn fold(text: &str, at: usize, moved: &str) -> String {
    let is_header = |line: &&str| line.starts_with(MOVED);
    let moved: String = (moved.lines().filter(|line| !is_header(line)))
        .map(|line| format!("{line}\n"))
        .collect();
    let (mut lines, moved_lines) = (parse::lines(text), parse::lines(&moved));
    let (originals, entries) = (block::replaced_entries(text), parse::entries(&moved));
    let mut next = 0;
    for original in &originals {
        let mut later = entries.iter().filter(|entry| entry.lines.start >= next);
        match later.find(|entry| is_same(&entry.text, &place::moved(original))) {
            Some(entry) => {
                let comment = moved_lines[entry.lines.end - 1].split_once('#');
                let comment = comment.map(|(_, comment)| format!("#{comment}"));
                let new = moved_lines[next..entry.lines.start].concat();
                lines[original.lines.start].insert_str(0, &(new + &comment.unwrap_or_default()));
                next = entry.lines.end;
            }
            None => {
                lines[original.lines.clone()].fill(String::new());
                if let (None, Directive::Include(name)) = (original.kind, &original.directive) {
                    // The other types of line that `@include` brought are still wanted.
                    for line in place::other_types(name) {
                        let added = block::added(&line);
                        if let Some(found) = lines.iter_mut().find(|found| **found == added) {
                            *found = format!("{line}\n");
                        }
                    }
                }
            }
        }
    }
    let rest = moved_lines[next..].concat();
    let ours = match originals.is_empty() {
        true => format!("auth substack {FALLBACK}\n"),
        false => String::new(),
    };
    if lines.concat() != text || rest.strip_suffix(ENDING).unwrap_or(&rest) != ours {
        lines[at].insert_str(0, &rest);
    }
    lines.concat()
}

fn is_same(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}
