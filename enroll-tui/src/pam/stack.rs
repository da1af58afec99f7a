//! A service's lines with the included ones in their places, as in libpam's pam_handlers.c.

use anyhow::{Context, ensure};

use super::control::Control;
use super::files::Files;
use super::names::FALLBACK;
use super::parse::{self, Directive, Entry};
use super::{FOLDER, Module};

/// libpam's own limit on nested files.
const DEEPEST: usize = 16;

/// One service's lines of one type, flat as libpam holds them.
#[derive(Debug)]
pub struct Stack {
    pub(super) service: String,
    pub(super) steps: Vec<Step>,
    /// Whether the steps are those of [`FALLBACK`].
    pub(super) is_fallback: bool,
    /// The files that it includes, at any depth.
    pub included: Vec<String>,
    /// Those of them that cannot be read.
    pub missing: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Step {
    /// The index of the entry, in the service's own file, that brought it.
    pub(super) entry: usize,
    /// The number of substacks around it.
    pub(super) level: usize,
    /// `None` at the head of a substack.
    pub(super) module: Option<Module>,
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
    pub(super) fn new(
        files: &Files,
        service: &str,
        kind: &str,
        text: &str,
    ) -> anyhow::Result<Self> {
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
    pub(super) fn modules_of(&self, entry: usize) -> impl Iterator<Item = &Module> {
        let steps = self.steps.iter().filter(move |step| step.entry == entry);
        steps.filter_map(|step| step.module.as_ref())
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
