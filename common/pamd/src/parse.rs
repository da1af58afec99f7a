//! The syntax of pam.conf(5), and Debian's `@include`.

use std::ops::Range;

use crate::Module;
use crate::control::Control;

pub const KINDS: [&str; 4] = ["auth", "account", "password", "session"];
const BLANKS: [char; 3] = [' ', '\t', '\n'];

#[derive(Debug)]
pub struct Entry {
    /// More than one where a backslash continues a line.
    pub lines: Range<usize>,
    /// The lines joined, without comments.
    pub text: String,
    /// Whether a backslash is followed by a comment, an empty line or the end of the file.
    pub is_cut_short: bool,
    /// One of [`KINDS`], or `None` for an include of them all.
    pub kind: Option<&'static str>,
    pub directive: Directive,
}

#[derive(Debug)]
pub enum Directive {
    Module(Module),
    Include(String),
    Substack(String),
}

impl Entry {
    pub fn is_for(&self, kind: &str) -> bool {
        self.kind.is_none_or(|own| own == kind)
    }

    pub fn module(&self) -> Option<&Module> {
        match &self.directive {
            Directive::Module(module) => Some(module),
            _ => None,
        }
    }

    pub fn is_task(&self, kind: &str) -> bool {
        self.is_for(kind) && self.module().is_some_and(Module::is_task)
    }
}

pub fn entries(text: &str) -> Vec<Entry> {
    let (mut entries, mut joined, mut first) = (Vec::new(), String::new(), 0);
    // The empty line at the end closes an entry that a backslash has left open.
    for (index, line) in text.split_inclusive('\n').chain([""]).enumerate() {
        let content = line.split('#').next().unwrap_or_default();
        let content = content.trim_matches(BLANKS);
        if joined.is_empty() {
            first = index;
        }
        if let Some(start) = content.strip_suffix('\\').filter(|_| !line.contains('#')) {
            joined = joined + start + " ";
            continue;
        }
        let text = std::mem::take(&mut joined) + content;
        if !text.is_empty() {
            let (kind, directive) = directive(&text);
            entries.push(Entry {
                lines: first..index + usize::from(!content.is_empty()),
                text,
                is_cut_short: content.is_empty(),
                kind,
                directive,
            });
        }
    }
    entries
}

/// The lines of a text, each with the line break that it has.
pub fn lines(text: &str) -> Vec<String> {
    text.split_inclusive('\n').map(str::to_owned).collect()
}

fn directive(line: &str) -> (Option<&'static str>, Directive) {
    let mut words = words(line).into_iter();
    let mut next = || words.next().unwrap_or_default();
    let (kind, control) = (next().to_lowercase(), next());
    let kind = kind.strip_prefix('-').unwrap_or(&kind);
    if kind == "@include" {
        return (None, Directive::Include(control));
    }
    let (kind, path) = (KINDS.into_iter().find(|known| *known == kind), next());
    let name = path.rsplit('/').next().filter(|_| kind.is_some());
    let directive = match control.to_lowercase().as_str() {
        "include" => Directive::Include(path),
        "substack" => Directive::Substack(path),
        _ => Directive::Module(Module {
            control: Control::new(&control),
            name: name.unwrap_or_default().to_owned(),
            arguments: words.collect(),
        }),
    };
    // libpam takes an unknown type for the most sensitive one.
    (kind.or(Some("auth")), directive)
}

/// Square brackets hold one word, in which `\]` stands for `]`.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start_matches(BLANKS));
    while !rest.is_empty() {
        let (word, after) = match rest.strip_prefix('[') {
            Some(inside) => {
                let mut ends = inside.match_indices(']').map(|(end, _)| end);
                let end = ends.find(|end| !inside[..*end].ends_with('\\'));
                end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]))
            }
            None => rest.split_once(BLANKS).unwrap_or((rest, "")),
        };
        words.push(word.replace("\\]", "]"));
        rest = after.trim_start_matches(BLANKS);
    }
    words
}
