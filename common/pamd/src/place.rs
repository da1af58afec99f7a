//! Where in a service's file our lines go.
//!
//! A `sufficient` ends the stack that it is in, and a plain include is part of that stack. So what
//! comes before the task goes into substacks. Each layout is simulated before it is taken.

use std::ops::Range;

use crate::block::{self, Block};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::names::FALLBACK;
use crate::parse::{self, Directive, Entry, KINDS};
use crate::role::Role;
use crate::{MODULE, Module, Stack};

/// How the companion file begins.
pub const MOVED: &str = "# Moved here by `mousedyn setup` from ";
/// The last line of a companion file whose stack could end with no line having counted.
pub const ENDING: &str = "auth required pam_deny.so\n";

/// The file for a service's own `auth` lines, where they must go into a substack.
pub fn companion(service: &str) -> String {
    format!("/etc/security/mousedyn.{service}.auth")
}

/// An entry as the companion file has it.
pub fn moved(entry: &Entry) -> String {
    match &entry.directive {
        Directive::Include(name) => format!("auth include {name}\n"),
        _ => format!("{}\n", entry.text),
    }
}

/// The lines that stand for all that `@include` brings besides `auth`.
pub fn other_types(name: &str) -> impl Iterator<Item = String> {
    let kinds = KINDS.into_iter().filter(|kind| *kind != "auth");
    kinds.map(move |kind| format!("{kind} include {name}"))
}

/// The text with the block after everything that can refuse the user. Plans the companion file.
pub fn auth(files: &mut Files, service: &str, text: &str, block: &Block) -> Result<String> {
    let mut text = whole(text);
    if Stack::new(files, service, "auth", &text)?.is_fallback {
        // The block would otherwise be the whole stack.
        text += &block::added(&format!("auth substack {FALLBACK}"));
    }
    let old = Stack::new(files, service, "auth", &text)?;
    if let Some(name) = old.missing.first() {
        return Err(Error::Missing(name.clone()));
    }
    let original = Original {
        entries: parse::entries(&text),
        lines: parse::lines(&text),
        stack: &old,
    };
    let enforcing = block.with_trial(false);
    let mut first_fault = None;
    for layout in original.layouts()? {
        let mut trial = files.clone();
        trial.plan(&companion(service), layout.companion.clone())?;
        let new = Stack::new(&trial, service, "auth", &layout.around(&enforcing))?;
        let fault = new.simulate().faults.pop_first();
        let first = parse::entries(&layout.above).len();
        let own = first..first + parse::entries(&enforcing.text()).len();
        if fault.is_none() && new.decides_as(&old, &own) {
            *files = trial;
            return Ok(layout.around(block));
        }
        first_fault.get_or_insert(fault);
    }
    let reason = match first_fault.flatten() {
        Some(fault) => fault.to_string(),
        None => "the task would change who else gets in".to_owned(),
    };
    Err(Error::Unusual(reason))
}

/// The text with our `session` line before all others, where nothing can skip it.
pub fn session(files: &Files, service: &str, text: &str) -> Result<String> {
    let old = Stack::new(files, service, "session", text)?;
    let mut own = format!("session requisite {MODULE}\n");
    if old.is_fallback && !old.steps.is_empty() {
        // libpam falls back only while the service has no such line at all.
        own += &format!("session include {FALLBACK}\n");
    }
    let mut lines = parse::lines(&whole(text));
    let entries = parse::entries(text);
    let first = entries.iter().find(|entry| entry.is_for("session"));
    let at = first.map_or(lines.len(), |entry| entry.lines.start);
    lines.insert(block::start_of_marks(&lines, at), block::enclosed(&own));
    Ok(lines.concat())
}

/// A file that has an `auth` stack, and none of our lines.
struct Original<'a> {
    entries: Vec<Entry>,
    lines: Vec<String>,
    stack: &'a Stack,
}

struct Layout {
    above: String,
    below: String,
    companion: Option<String>,
}

impl Original<'_> {
    /// The one that changes least comes first.
    fn layouts(&self) -> Result<Vec<Layout>> {
        let bringing = |is_wanted: fn(&Module) -> bool| -> Vec<usize> {
            let entries = 0..self.entries.len();
            entries
                .filter(|entry| self.stack.modules_of(*entry).any(is_wanted))
                .collect()
        };
        let all = bringing(|_| true);
        let passwords = bringing(|module| module.role() == Role::Password);
        let deciding = bringing(|module| !module.control.is_optional());
        let password = *passwords.last().ok_or(Error::NoPassword)?;
        let end = |entries: &[usize]| entries.iter().fold(password, |a, b| a.max(*b)) + 1;
        let mut layouts = vec![self.in_place(end(&deciding))];
        // A stack in which no line counts refuses, but the task's success would count. So a
        // stack that can end that way gets a last line that says so.
        for ending in ["", ENDING] {
            let starts = all.iter().rev().filter(|start| **start <= password);
            layouts.extend(starts.map(|start| self.moved(*start..end(&all), ending)));
        }
        Ok(layouts)
    }

    /// Turns each include before the block into a substack.
    fn in_place(&self, end: usize) -> Layout {
        let mut lines = self.lines.clone();
        for (index, entry) in self.entries[..end].iter().enumerate() {
            let brings_any = self.stack.modules_of(index).next().is_some();
            match &entry.directive {
                Directive::Include(name) if brings_any || entry.kind == Some("auth") => {
                    replace(&mut lines, entry, Some(name));
                }
                _ => {}
            }
        }
        self.layout(&lines, end, None)
    }

    /// Moves the `auth` lines among these entries to the companion file.
    fn moved(&self, entries: Range<usize>, ending: &str) -> Layout {
        let (mut lines, name) = (self.lines.clone(), companion(&self.stack.service));
        let mut companion = format!(
            "{MOVED}{}, which uses this file as a substack.\n",
            self.stack.service
        );
        for index in entries.clone() {
            let entry = &self.entries[index];
            if !entry.is_for("auth") {
                continue;
            }
            companion += &moved(entry);
            let is_last = index + 1 == entries.end;
            replace(&mut lines, entry, is_last.then_some(&name));
        }
        self.layout(&lines, entries.end, Some(companion + ending))
    }

    fn layout(&self, lines: &[String], end: usize, companion: Option<String>) -> Layout {
        let (above, below) = lines.split_at(self.entries[end - 1].lines.end);
        Layout {
            above: above.concat(),
            below: below.concat(),
            companion,
        }
    }
}

impl Layout {
    fn around(&self, block: &Block) -> String {
        [self.above.as_str(), &block.text(), &self.below].concat()
    }
}

/// Takes an entry out of the `auth` stack, and puts a substack in its place if one is named.
fn replace(lines: &mut [String], entry: &Entry, substack: Option<&String>) {
    for line in &mut lines[entry.lines.clone()] {
        *line = block::replaced(line);
    }
    let last = &mut lines[entry.lines.end - 1];
    if let (None, Directive::Include(name)) = (entry.kind, &entry.directive) {
        last.extend(other_types(name).map(|line| block::added(&line)));
    }
    if let Some(name) = substack {
        *last += &block::added(&format!("auth substack {name}"));
    }
}

/// With a line break at the end.
fn whole(text: &str) -> String {
    match text.is_empty() || text.ends_with('\n') {
        true => text.to_owned(),
        false => format!("{text}\n"),
    }
}
