//! The text that `setup` puts into a service's file, marked so that it can be told from the rest.

use crate::control::{Action, SUCCESS};
use crate::error::{Error, Result};
use crate::names::{END, FALLBACK, aliases};
use crate::parse::{self, Directive, Entry};
use crate::role::Role;
use crate::{MODULE, Module};

/// The gate lies outside pam.d, so that it is no service.
pub const GATE: &str = "/etc/security/mousedyn.gate";

/// PAM tells no module that the stack has failed. Only `sufficient` acts on it.
pub const GATE_FILES: [(&str, &str); 2] = [
    (
        GATE,
        "\
# Written by `mousedyn setup`, and used as a substack before the task.
# The second line takes back the probe's success, which must let nobody in.
auth substack /etc/security/mousedyn.probe
auth [default=reset] pam_permit.so
",
    ),
    (
        "/etc/security/mousedyn.probe",
        "\
# Written by `mousedyn setup`, and used as a substack by mousedyn.gate.
# The first line ends this substack only while the stack has not failed. After
# a failure the second line runs, and tells the module to show no task.
auth sufficient pam_permit.so
auth required pam_mousedyn.so after-failure
",
    ),
];

/// As `required`, but a match is no success of its own. Where a wrong password is merely ignored,
/// as by a lone `sufficient`, a success here would be the only one, and let the person in.
const VETO: &str = "[success=ignore ignore=ignore default=bad]";
/// The first line of a file that did not exist.
pub const MADE: &str = "# Made by `mousedyn setup`. Its --undo deletes this file.\n";
const BEGIN: &str = "# BEGIN mousedyn. To take it out: mousedyn setup --undo";
const EXPLANATION: &str = "# Screen lockers and greeters that include this file skip the task.";
/// The mark before a line of the administrator's that cannot stay in force without ours.
const KEPT: &str = "# was among mousedyn's lines: ";
/// The mark before a line that was taken out.
const REPLACED: &str = "# mousedyn replaced: ";
/// The mark after a line that was put in outside a block.
const ADDED: &str = " # added by mousedyn";

/// A service's file, taken apart.
pub struct Parts {
    /// The file without anything that `setup` did to it.
    pub base: String,
    pub block: Option<Block>,
    /// Where in `base` the block stood.
    pub at: usize,
}

/// The `auth` lines around the task, with whatever the administrator has changed among them.
#[derive(Clone, PartialEq)]
pub struct Block(String);

impl Parts {
    pub fn new(text: &str) -> Result<Self> {
        if !unended(text).is_empty() {
            return Err(Error::Unended);
        }
        let (mut base, mut found, mut inside) = (String::new(), None, None::<Block>);
        let originals = replaced_entries(text);
        for line in text.split_inclusive('\n') {
            match (&mut inside, line.trim()) {
                (None, BEGIN) => inside = Some(Block(String::new())),
                (Some(_), BEGIN) => {}
                (Some(block), END) if found.is_none() && block.task().is_some() => {
                    found = inside.take().map(|block| (base.len(), block));
                }
                (Some(block), END) => {
                    base += &block.foreign_lines(false);
                    inside = None;
                }
                (Some(block), _) => block.0 += line,
                (None, _) if line == MADE => {}
                (None, trimmed) => match trimmed.strip_suffix(ADDED) {
                    Some(added) if stands_in(added, &originals) => {}
                    Some(edited) => base += &format!("{KEPT}{edited}\n"),
                    None => base += line.strip_prefix(REPLACED).unwrap_or(line),
                },
            }
        }
        let (at, mut block) = found.unzip();
        let mut at = at.unwrap_or(0);
        if let Some(block) = &mut block {
            block.take_in_exemptions(&mut base, &mut at);
        }
        Ok(Self { base, block, at })
    }
}

impl Block {
    pub fn new(service: &str, arguments: &str) -> Self {
        let others = match &aliases(service)[..] {
            [only] => format!("!= {only}"),
            several => format!("notin {}", several.join(":")),
        };
        let text = format!(
            "{EXPLANATION}\n\
             auth [success=1 default=ignore] pam_succeed_if.so quiet service {others}\n\
             auth {VETO} {MODULE} {arguments}\n"
        );
        Self(text).renewed()
    }

    /// The block with the gate and the veto, and without the session line, which has a block of its own.
    pub fn renewed(&self) -> Self {
        let (entries, mut lines) = (parse::entries(&self.0), parse::lines(&self.0));
        for entry in entries.iter().filter(|entry| entry.is_task("session")) {
            lines[entry.lines.clone()].fill(String::new());
        }
        for entry in entries.iter().filter(|entry| entry.is_task("auth")) {
            let line = &mut lines[entry.lines.start];
            *line = line.replacen("auth required ", &format!("auth {VETO} "), 1);
        }
        // At the top, the gate changes the length of no jump.
        if !entries.iter().any(is_gate) {
            lines.insert(0, format!("auth substack {GATE}\n"));
        }
        Self(lines.concat())
    }

    pub fn arguments(&self) -> String {
        let task = self.task().map(|task| task.text).unwrap_or_default();
        let (_, arguments) = task.split_once(MODULE).unwrap_or_default();
        arguments.trim().to_owned()
    }

    pub fn is_on_trial(&self) -> bool {
        let task = self.task();
        task.is_some_and(|task| task.module().is_some_and(|module| module.has("audit")))
    }

    pub fn with_trial(&self, is_on_trial: bool) -> Self {
        Self(with_trial(&self.0, is_on_trial))
    }

    pub fn text(&self) -> String {
        enclosed(&self.0)
    }

    /// What the administrator has added. A line that steers the stack was there to get around
    /// the task, and becomes a comment. So does any other `auth` line, unless it `may_stay`.
    pub fn foreign_lines(&self, may_stay: bool) -> String {
        let mut lines = parse::lines(&self.0);
        for entry in parse::entries(&self.0) {
            let steers = |module: &Module| {
                module.control.longest_jump() > 0 || module.control.on(SUCCESS) == Action::Done
            };
            let stays = (may_stay || !entry.is_for("auth")) && !entry.module().is_some_and(steers);
            for line in &mut lines[entry.lines.clone()] {
                if is_ours(&entry) || is_scaffolding(&entry) {
                    line.clear();
                } else if !stays {
                    line.insert_str(0, KEPT);
                }
            }
        }
        lines.retain(|line| line.trim() != EXPLANATION);
        lines.concat()
    }

    fn task(&self) -> Option<Entry> {
        let mut entries = parse::entries(&self.0).into_iter();
        entries.find(|entry| entry.is_task("auth"))
    }

    /// A line just above the block that jumps over it belongs with it: left behind, it would jump
    /// over other lines.
    fn take_in_exemptions(&mut self, base: &mut String, at: &mut usize) {
        loop {
            let above = &base[..*at];
            let Some(entry) = parse::entries(above).pop() else {
                return;
            };
            let inside = parse::entries(&self.0);
            let length = inside.iter().filter(|own| own.is_for("auth")).count();
            let is_exemption = |module: &Module| {
                module.role() != Role::Password
                    && (1..=length).contains(&module.control.longest_jump())
            };
            if !entry.is_for("auth") || !entry.module().is_some_and(is_exemption) {
                return;
            }
            let start = parse::lines(above)[..entry.lines.start].concat().len();
            self.0.insert_str(0, &base[start..*at]);
            base.replace_range(start..*at, "");
            *at = start;
        }
    }
}

/// The text with `audit` put on the task's line or taken off it, and all else kept.
pub fn with_trial(text: &str, is_on_trial: bool) -> String {
    let mut lines = parse::lines(text);
    let entries = parse::entries(text);
    for entry in entries.iter().filter(|entry| entry.is_task("auth")) {
        let mut words: Vec<_> = entry.text.split_whitespace().collect();
        if words.contains(&"audit") == is_on_trial {
            continue;
        }
        words.retain(|word| *word != "audit");
        if is_on_trial {
            let nouserok = words.iter().position(|word| *word == "nouserok");
            words.insert(nouserok.map_or(words.len(), |at| at + 1), "audit");
        }
        lines[entry.lines.clone()].fill(String::new());
        lines[entry.lines.start] = words.join(" ") + "\n";
    }
    lines.concat()
}

/// The text with each lost `END` put back, after the task and whatever of ours follows directly.
pub fn with_ends(text: &str) -> String {
    let mut lines = parse::lines(text);
    // Beside other session lines, one that includes the fallback is the administrator's.
    let mut sessions = parse::entries(text);
    sessions.retain(|entry| entry.is_for("session") && !is_ours(entry));
    for begin in unended(text).into_iter().rev() {
        let below = lines[begin + 1..].iter().cloned();
        let below: String = below.take_while(|line| line.trim() != BEGIN).collect();
        let entries = parse::entries(&below);
        let is_task = |entry: &Entry| entry.module().is_some_and(Module::is_task);
        let task = entries.iter().position(is_task);
        let may_follow = |entry: &Entry| match entry.is_for("session") {
            true => sessions.len() == 1,
            false => task.is_none(),
        };
        let is_inside =
            |entry: &&Entry| is_ours(entry) || may_follow(entry) && is_scaffolding(entry);
        let last = entries[task.unwrap_or(0)..]
            .iter()
            .take_while(is_inside)
            .last();
        let last = &mut lines[begin + last.map_or(0, |entry| entry.lines.end)];
        *last = format!("{}\n{END}\n", last.trim_end_matches('\n'));
    }
    lines.concat()
}

pub fn enclosed(lines: &str) -> String {
    format!("{BEGIN}\n{lines}{END}\n")
}

pub fn replaced(line: &str) -> String {
    // A line that we added is not the administrator's, and must not come back.
    match is_added(line) {
        true => String::new(),
        false => format!("{REPLACED}{line}"),
    }
}

pub fn added(line: &str) -> String {
    format!("{line}{ADDED}\n")
}

/// The first of the replaced and added lines that lead up to this one, which stay together.
pub fn start_of_marks(lines: &[String], at: usize) -> usize {
    let is_marked = |line: &String| line.starts_with(REPLACED) || is_added(line);
    let unmarked = lines[..at].iter().rposition(|line| !is_marked(line));
    unmarked.map_or(0, |index| index + 1)
}

pub fn is_gate(entry: &Entry) -> bool {
    matches!(&entry.directive, Directive::Substack(name) if name == GATE)
}

pub fn is_ours(entry: &Entry) -> bool {
    is_gate(entry) || entry.module().is_some_and(|module| module.name == MODULE)
}

/// The entries that were taken out, with the numbers of their lines in the text.
pub fn replaced_entries(text: &str) -> Vec<Entry> {
    let lines = text.split_inclusive('\n');
    let lines = lines.map(|line| line.strip_prefix(REPLACED).unwrap_or("\n"));
    parse::entries(&lines.collect::<String>())
}

/// The numbers of the lines that begin a block which nothing ends.
fn unended(text: &str) -> Vec<usize> {
    let mut open = Vec::new();
    for (index, line) in text.lines().enumerate() {
        match line.trim() {
            BEGIN => open.push(index),
            END => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// The lines of a block that `setup` wrote, other than those for the module and the gate.
fn is_scaffolding(entry: &Entry) -> bool {
    let words: Vec<_> = entry.text.split_whitespace().collect();
    matches!(
        words[..],
        ["session", "include", FALLBACK]
            | [
                "auth",
                ..,
                "pam_succeed_if.so",
                "quiet",
                "service",
                "!=" | "notin",
                _
            ]
    )
}

/// Whether a line that is marked as added is still one that `setup` would add for these entries.
fn stands_in(line: &str, originals: &[Entry]) -> bool {
    let [_, "include" | "substack", name] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return false;
    };
    let includes =
        |entry: &Entry| matches!(&entry.directive, Directive::Include(own) if own == name);
    name == FALLBACK
        || name.starts_with("/etc/security/mousedyn.")
        || originals.iter().any(includes)
}

fn is_added(line: &str) -> bool {
    line.trim_end().ends_with(ADDED)
}
