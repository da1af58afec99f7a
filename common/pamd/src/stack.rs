//! A service's lines with the included ones in their places, as in libpam's pam_handlers.c.

use std::path::PathBuf;

use crate::Module;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::names::FALLBACK;
use crate::parse::{self, Directive, Entry};

/// libpam's own limit on nested files.
const DEEPEST: usize = 16;

/// One service's lines of one type, flat as libpam holds them.
#[derive(Debug)]
pub struct Stack {
    pub(crate) service: String,
    /// The type of its lines.
    kind: &'static str,
    pub(crate) steps: Vec<Step>,
    /// Whether the steps are those of [`FALLBACK`].
    pub(crate) is_fallback: bool,
    /// The files that it includes, at any depth.
    pub included: Vec<String>,
    /// Those of them that cannot be read.
    pub missing: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Step {
    /// The index of the entry, in the service's own file, that brought it.
    pub(crate) entry: usize,
    /// The number of substacks around it.
    pub(crate) level: usize,
    /// `None` at the head of a substack.
    pub(crate) module: Option<Module>,
}

/// Where in the nest of included files a line is.
#[derive(Clone, Copy, Default)]
struct Nesting {
    entry: usize,
    level: usize,
    depth: usize,
}

impl Stack {
    pub fn auth(files: &Files, service: &str) -> Result<Self> {
        Self::load(files, service, "auth")
    }

    pub fn session(files: &Files, service: &str) -> Result<Self> {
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

    /// The paths, with a file or without, that decide which lines it has. The fallback's are
    /// among them, since deleting lines can bring that in.
    pub fn sources(&self, files: &Files) -> Vec<PathBuf> {
        let fallback = Self::auth(files, FALLBACK).map(|stack| stack.included);
        let own = vec![self.service.clone(), FALLBACK.to_owned()];
        let names = [own, self.included.clone(), fallback.unwrap_or_default()].concat();
        let mut paths: Vec<_> = names.iter().flat_map(|name| files.places(name)).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    fn load(files: &Files, service: &str, kind: &'static str) -> Result<Self> {
        let text = files.read(service)?.unwrap_or_default();
        Self::new(files, service, kind, &text)
    }

    /// The stack that the service would have if its file held this text.
    pub(crate) fn new(
        files: &Files,
        service: &str,
        kind: &'static str,
        text: &str,
    ) -> Result<Self> {
        let mut stack = Self {
            service: service.to_owned(),
            kind,
            steps: Vec::new(),
            is_fallback: false,
            included: Vec::new(),
            missing: Vec::new(),
        };
        stack.add_file(files, text, Nesting::default())?;
        if stack.steps.is_empty() {
            stack.is_fallback = true;
            let text = files.read(FALLBACK)?.unwrap_or_default();
            stack.add_file(files, &text, Nesting::default())?;
        }
        Ok(stack)
    }

    /// The modules that one entry of the service's file brings.
    pub(crate) fn modules_of(&self, entry: usize) -> impl Iterator<Item = &Module> {
        let steps = self.steps.iter().filter(move |step| step.entry == entry);
        steps.filter_map(|step| step.module.as_ref())
    }

    fn add_file(&mut self, files: &Files, text: &str, mut at: Nesting) -> Result<()> {
        if at.depth >= DEEPEST {
            return Err(Error::Endless);
        }
        for (index, entry) in parse::entries(text).iter().enumerate() {
            if at.depth == 0 {
                at.entry = index;
            }
            if entry.is_cut_short {
                return Err(Error::CutShort(entry.text.trim().to_owned()));
            }
            if entry.is_for(self.kind) {
                self.add_entry(files, entry, at)?;
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, files: &Files, entry: &Entry, at: Nesting) -> Result<()> {
        let step = |module| Step {
            entry: at.entry,
            level: at.level,
            module,
        };
        let (name, level) = match &entry.directive {
            Directive::Module(module) => {
                self.steps.push(step(Some(module.clone())));
                return Ok(());
            }
            Directive::Include(name) => (name, at.level),
            Directive::Substack(name) => {
                self.steps.push(step(None));
                (name, at.level + 1)
            }
        };
        self.included.push(name.clone());
        let text = files.read(name)?;
        if text.is_none() && entry.kind.is_some() {
            self.missing.push(name.clone());
            // libpam keeps it as a malformed line.
            self.steps.push(step(Some(Module::default())));
            return Ok(());
        }
        let text = text.ok_or_else(|| Error::Missing(name.clone()))?;
        let depth = at.depth + 1;
        self.add_file(files, &text, Nesting { level, depth, ..at })
    }
}
