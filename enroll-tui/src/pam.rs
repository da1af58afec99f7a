//! The files in pam.d: what a stack does, and how our lines go in and come out.

mod block;
mod compare;
mod control;
pub mod dispatch;
pub mod edit;
pub mod files;
mod parse;
mod place;
mod role;
pub mod simulate;

use anyhow::{Context, ensure};

use self::control::Control;
use self::files::Files;
use self::parse::{Directive, Entry};

pub const FOLDER: &str = "/etc/pam.d";
pub const MODULE: &str = "pam_mousedyn.so";
/// libpam takes from this service each type of line that another service has none of.
const FALLBACK: &str = "other";
/// libpam's own limit on nested files.
const DEEPEST: usize = 16;
/// One program answers to both names, the second with `sudo -i` or `su -l`.
const TWINS: [[&str; 2]; 2] = [["sudo", "sudo-i"], ["su", "su-l"]];

/// One service's lines of one type, flat as libpam holds them.
#[derive(Debug)]
pub struct Stack {
    service: String,
    steps: Vec<Step>,
    /// Whether the steps are those of [`FALLBACK`].
    is_fallback: bool,
    /// The files that it includes, at any depth.
    pub included: Vec<String>,
    /// Those of them that cannot be read.
    pub missing: Vec<String>,
}

#[derive(Debug)]
struct Step {
    /// The index of the entry, in the service's own file, that brought it.
    entry: usize,
    /// The number of substacks around it.
    level: usize,
    /// `None` at the head of a substack.
    module: Option<Module>,
}

#[derive(Clone, Debug)]
pub struct Module {
    control: Control,
    /// Without its folder. Empty for a malformed line, which libpam keeps as one that fails.
    pub name: String,
    pub arguments: Vec<String>,
}

/// The other name of the same program.
pub fn twin(service: &str) -> Option<&'static str> {
    let pair = TWINS.into_iter().find(|pair| pair.contains(&service))?;
    pair.into_iter().find(|name| *name != service)
}

impl Stack {
    pub fn auth(files: &Files, service: &str) -> anyhow::Result<Self> {
        Self::load(files, service, "auth")
    }

    pub fn session(files: &Files, service: &str) -> anyhow::Result<Self> {
        Self::load(files, service, "session")
    }

    /// The lines that run the task.
    pub fn tasks(&self) -> impl Iterator<Item = &Module> {
        let modules = self.steps.iter().filter_map(|step| step.module.as_ref());
        modules.filter(|module| module.is_task())
    }

    pub fn is_on_trial(&self) -> bool {
        self.tasks().all(|task| task.has("audit"))
    }

    fn load(files: &Files, service: &str, kind: &str) -> anyhow::Result<Self> {
        let text = files.read(service)?.unwrap_or_default();
        Self::new(files, service, kind, &text)
    }

    /// The stack that the service would have if its file held this text.
    fn new(files: &Files, service: &str, kind: &str, text: &str) -> anyhow::Result<Self> {
        let mut stack = Self {
            service: service.to_owned(),
            steps: Vec::new(),
            is_fallback: false,
            included: Vec::new(),
            missing: Vec::new(),
        };
        let source = Source { files, kind };
        source.add_file(&mut stack, text, Nesting::default())?;
        if stack.steps.is_empty() {
            stack.is_fallback = true;
            let text = files.read(FALLBACK)?.unwrap_or_default();
            source.add_file(&mut stack, &text, Nesting::default())?;
        }
        Ok(stack)
    }

    /// The modules that one entry of the service's file brings.
    fn modules_of(&self, entry: usize) -> impl Iterator<Item = &Module> {
        let steps = self.steps.iter().filter(move |step| step.entry == entry);
        steps.filter_map(|step| step.module.as_ref())
    }
}

impl Module {
    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|given| given == argument)
    }

    fn is_task(&self) -> bool {
        self.name == MODULE && !self.has("after-failure")
    }

    fn malformed(control: Control) -> Self {
        Self {
            control,
            name: String::new(),
            arguments: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
struct Source<'a> {
    files: &'a Files,
    kind: &'a str,
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    entry: usize,
    level: usize,
    depth: usize,
}

impl Source<'_> {
    fn add_file(self, stack: &mut Stack, text: &str, mut at: Nesting) -> anyhow::Result<()> {
        ensure!(
            at.depth < DEEPEST,
            "the files in {FOLDER} include each other without end"
        );
        for (index, entry) in parse::entries(text).iter().enumerate() {
            if at.depth == 0 {
                at.entry = index;
            }
            ensure!(
                !entry.is_cut_short,
                "nothing directly follows the backslash after `{}`, and versions of libpam differ on what that means",
                entry.text.trim()
            );
            if entry.is_for(self.kind) {
                self.add_entry(stack, entry, at)?;
            }
        }
        Ok(())
    }

    fn add_entry(self, stack: &mut Stack, entry: &Entry, at: Nesting) -> anyhow::Result<()> {
        let step = |module| Step {
            entry: at.entry,
            level: at.level,
            module,
        };
        let (name, level) = match &entry.directive {
            Directive::Module(module) => {
                stack.steps.push(step(Some(module.clone())));
                return Ok(());
            }
            Directive::Include(name) => (name, at.level),
            Directive::Substack(name) => {
                stack.steps.push(step(None));
                (name, at.level + 1)
            }
        };
        stack.included.push(name.clone());
        let text = self.files.read(name)?;
        if text.is_none() && entry.kind.is_some() {
            stack.missing.push(name.clone());
            let failing = Module::malformed(Control::default());
            stack.steps.push(step(Some(failing)));
            return Ok(());
        }
        let text = text.with_context(|| format!("it includes {name}, which is missing"))?;
        let depth = at.depth + 1;
        self.add_file(stack, &text, Nesting { level, depth, ..at })
    }
}
