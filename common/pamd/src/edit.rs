//! Guarding a service and its twin, and giving them back. These only plan the changes.

use crate::block::{self, Block, GATE, GATE_FILES, MADE, Parts, is_ours};
use crate::error::{Error, Result};
use crate::files::{Files, backup};
use crate::parse;
use crate::role::Role;
use crate::simulate::{Admitted, Fault};
use crate::survey::Survey;
use crate::{MODULE, Module, Stack, memory, place, salvage, twin};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Enforce,
    /// A trial period, unless the service enforces the task already.
    Trial,
    /// A trial period in any case.
    Weaken,
    /// Whichever the service has.
    Keep,
}

impl Mode {
    /// `was_on_trial` is `None` for a service that has no block yet.
    fn is_on_trial(self, was_on_trial: Option<bool>) -> bool {
        match self {
            Self::Enforce => false,
            Self::Trial => was_on_trial.unwrap_or(true),
            Self::Weaken => true,
            Self::Keep => was_on_trial.unwrap_or(false),
        }
    }
}

/// Puts the task into a service and its twin, or mends what an earlier `setup` put there. After an
/// error, nothing is planned.
pub fn guard_with_twin(files: &mut Files, service: &str, mode: Mode) -> Result<()> {
    let mut draft = files.clone();
    for service in with_twin(files, service) {
        guard(&mut draft, &service, mode)?;
    }
    tend(&mut draft)?;
    *files = draft;
    Ok(())
}

/// Gives back the files of a service and its twin, or of all services, as they were. Lines for the
/// module that were written by hand are commented out.
pub fn undo(files: &mut Files, service: Option<&str>) -> Result<()> {
    let mut services = match service {
        Some(service) => with_twin(files, service),
        None => files.services().into_iter().collect(),
    };
    // A link to another service needs no change of its own once that one has been made.
    services.sort_by_key(|service| files.is_link(service));
    // Whatever still has the task afterwards is remembered again.
    let mut remembered = memory::read(files);
    remembered.retain(|name, _| service.is_some() && !services.contains(name));
    for door in Survey::of(files).with_task() {
        remembered.remove(&door.service);
    }
    memory::plan(files, &remembered)?;
    for service in &services {
        remove(files, service).map_err(|error| error.within(service))?;
    }
    tend(files)
}

/// Whether `setup` has put the task into the service's own file, or may have.
pub fn has_block(files: &Files, service: &str) -> bool {
    let text = files.read_own(service).ok().flatten().unwrap_or_default();
    Parts::new(&text).map_or(true, |parts| parts.block.is_some())
}

/// A service's own block decides, since it may include another's, whose task it skips.
pub fn is_on_trial(files: &Files, service: &str, stack: &Stack) -> bool {
    block_of(files, service).map_or(stack.is_on_trial(), |block| block.is_on_trial())
}

/// Whether the service's block is in the form that depends on what the included files hold.
pub fn needs_upgrade(files: &Files, service: &str) -> bool {
    block_of(files, service).is_some_and(|block| block != block.renewed())
}

/// Whether `setup` made the service's file from a vendor's, and the vendor has changed theirs since.
pub fn hides_vendors_change(files: &Files, service: &str) -> bool {
    let read = |name: &str| files.read_own(name).ok().flatten();
    let vendors = files.read_vendors(service).ok().flatten();
    read(service).is_some_and(|text| text.starts_with(MADE))
        && vendors
            .zip(read(&backup(service)))
            .is_some_and(|(now, then)| now != then)
}

/// Mends every block, and guards the twin of each service that has one. Gives the reason for each
/// service that stays faulty.
pub fn upgrade(files: &mut Files) -> Result<Vec<Error>> {
    let (services, mut guarded) = (files.services(), Vec::new());
    for service in &services {
        if has_block(files, service) && !guarded.contains(service) {
            guarded.extend(with_twin(files, service));
        }
    }
    let results = guarded.iter().map(|name| guard(files, name, Mode::Keep));
    let mut troubles: Vec<_> = results.filter_map(Result::err).collect();
    // Lines that were written by hand are the administrator's to change.
    for service in services.iter().filter(|name| !guarded.contains(name)) {
        let text = files.read_own(service).ok().flatten().unwrap_or_default();
        let is_by_hand = parse::entries(&text).iter().any(is_ours);
        let stack = Stack::auth(files, service).ok().filter(|_| is_by_hand);
        if let Some(fault) = stack.and_then(|stack| stack.simulate().faults.pop_first()) {
            troubles.push(Error::Faulty(fault.to_string()).within(service));
        }
    }
    tend(files)?;
    Ok(troubles)
}

/// A service whose file is made from its twin's comes last.
fn with_twin(files: &Files, service: &str) -> Vec<String> {
    let names = [service].into_iter().chain(twin(service));
    let mut names: Vec<_> = names.map(str::to_owned).collect();
    names.sort_by_key(|name| (files.is_link(name), includes_twin(files, name)));
    names
}

/// A service that has no block takes the arguments and the mode of its twin's, or else of the
/// block that it has lost. After an error, nothing is planned.
fn guard(files: &mut Files, service: &str, mode: Mode) -> Result<()> {
    let mut draft = files.clone();
    add(&mut draft, service, mode).map_err(|error| error.within(service))?;
    *files = draft;
    Ok(())
}

/// Remembers the doors that have the task, and plans the gate's files for as long as a service
/// names them.
fn tend(files: &mut Files) -> Result<()> {
    let mut remembered = memory::read(files);
    for door in Survey::of(files).doors() {
        if let Some(arguments) = &door.arguments {
            let written = arguments.iter().map(|word| match word.contains(' ') {
                true => format!("[{word}]"),
                false => word.clone(),
            });
            remembered.insert(door.service.clone(), Vec::from_iter(written).join(" "));
        }
    }
    memory::plan(files, &remembered)?;
    let is_used = files.services().iter().any(|service| {
        let stack = Stack::auth(files, service);
        let text = files.read(service).ok().flatten().unwrap_or_default();
        parse::entries(&text).iter().any(block::is_gate)
            || stack.is_ok_and(|stack| stack.included.iter().any(|name| name == GATE))
    });
    plan_gate(files, is_used)
}

fn add(files: &mut Files, service: &str, mode: Mode) -> Result<()> {
    plan_gate(files, true)?;
    let own = files.read_own(service)?;
    let text = files.read(service)?.unwrap_or_default();
    let block = Parts::new(&text)?.block;
    let is_sound = |stack: Stack| stack.simulate().faults.is_empty();

    // A block that does its work stays as the administrator has left it.
    if let Some(block) = block.as_ref().filter(|block| **block == block.renewed()) {
        let kept = block::with_trial(&text, mode.is_on_trial(Some(block.is_on_trial())));
        let enforcing = block::with_trial(&text, false);
        if is_sound(Stack::new(files, service, "auth", &enforcing)?)
            && Stack::session(files, service)?.depends_on_module()
        {
            return files.plan(service, Some(kept));
        }
    }

    let exempted = exemptions(files, service, &text)?;
    let base = Parts::new(&salvage::companion(files, service, &text)?)?.base;
    let stack = Stack::new(files, service, "auth", &base)?;
    let report = stack.simulate();
    let twins_block = twin(service).and_then(|twin| block_of(files, twin));
    let mut new = if !report.reaches_task && !parse::entries(&base).iter().any(is_ours) {
        // A twin with no file is left alone where libpam's fallback turns everyone away.
        if text.is_empty() && !report.admits_anyone {
            return Ok(());
        }
        let remembered = memory::read(files).remove(service);
        let model = twins_block.or(remembered.map(|arguments| Block::new(service, &arguments)));
        let was_on_trial = block.as_ref().or(model.as_ref());
        let is_on_trial = mode.is_on_trial(was_on_trial.map(Block::is_on_trial));
        let arguments = model.map_or("nouserok".to_owned(), |block| block.arguments());
        let block = block.unwrap_or_else(|| Block::new(service, &arguments));
        let block = block.renewed().with_trial(is_on_trial);
        let new = place::auth(files, service, &base, &block)?;
        if exemptions(files, service, &new)? < exempted {
            return Err(Error::FarExemption);
        }
        new
    } else {
        if twins_block.is_none() || !report.faults.is_empty() {
            return Err(Error::ByHand);
        }
        // It gets the task from its twin's file, so a block of its own would show a second one.
        if block.is_some_and(|block| !block.is_on_trial() && stack.is_on_trial()) {
            return Err(Error::IncludesTrial);
        }
        base.clone()
    };
    if !Stack::new(files, service, "session", &new)?.depends_on_module() {
        new = place::session(files, service, &new)?;
    }
    if new == text {
        return Ok(());
    }
    if own.is_none() {
        // By this, `undo` knows the file for ours even after the vendor has changed theirs.
        files.plan(&backup(service), Some(base))?;
    }
    if own.is_none_or(|own| own.starts_with(MADE)) {
        new.insert_str(0, MADE);
    }
    files.plan(service, Some(new))
}

fn remove(files: &mut Files, service: &str) -> Result<()> {
    let Some(text) = files.read_own(service)? else {
        return Ok(());
    };
    let folded = salvage::companion(files, service, &text)?;
    let ended = block::with_ends(&folded);
    let parts = Parts::new(&ended)?;
    let mut base = parts.base;
    if let Some(block) = parts.block {
        // Where a wrong password is merely ignored, a line's success after it would admit.
        let stack = Stack::new(files, service, "auth", &base);
        let may_stay = stack.is_ok_and(|stack| !stack.simulate().may_end_undecided);
        base.insert_str(parts.at, &block.foreign_lines(may_stay));
    }
    let base = without_lines_by_hand(files, service, &base);
    // Where a block ended was a guess, which must neither open the door nor shut it.
    if ended != folded {
        let report = Stack::new(files, service, "auth", &base)?.simulate();
        let before = admitted(files, service, &text).max(Admitted::Excused);
        if report.admits_strangers || report.admitted < before {
            return Err(Error::Unended);
        }
    }
    if base == text {
        return Ok(());
    }
    // Only the backup can tell that the file did not end with a line break.
    let is_same = |kept: &String| *kept == base || base.strip_suffix('\n') == Some(kept);
    let original = files.read_own(&backup(service))?.filter(is_same);
    if text.starts_with(MADE) && (original.is_some() || base.is_empty()) {
        files.plan(&backup(service), None)?;
        return files.plan(service, None);
    }
    files.plan(service, original.or(Some(base)))
}

/// Where only the task's success leads past a refusal, a line that always succeeds takes its place.
/// That is never done where the task could be the only factor.
fn without_lines_by_hand(files: &Files, service: &str, text: &str) -> String {
    let enforcing = Stack::new(files, service, "auth", &block::with_trial(text, false));
    let is_second_factor =
        enforcing.is_ok_and(|stack| !stack.simulate().faults.contains(&Fault::MouseAlone));
    let (plain, passed) = (commented_out(text, false), commented_out(text, true));
    match is_second_factor && admitted(files, service, &plain) < admitted(files, service, &passed) {
        true => passed,
        false => plain,
    }
}

fn admitted(files: &Files, service: &str, text: &str) -> Admitted {
    let stack = Stack::new(files, service, "auth", text);
    stack.map_or(Admitted::Nobody, |stack| stack.simulate().admitted)
}

fn commented_out(text: &str, is_task_passed: bool) -> String {
    let (entries, mut lines) = (parse::entries(text), parse::lines(text));
    for (index, entry) in entries.iter().enumerate() {
        if !is_ours(entry) {
            continue;
        }
        for line in &mut lines[entry.lines.clone()] {
            line.insert_str(0, "# ");
        }
        // A jump over the line counts it, so something that does nothing takes its place.
        let jumps = |module: &Module| module.control.longest_jump() > 0;
        let mut earlier = entries[..index].iter();
        if is_task_passed && entry.is_task("auth") {
            let before = entry.text.split(MODULE).next().unwrap_or_default();
            let control = before.trim_end_matches(|last| !matches!(last, ' ' | '\t' | ']'));
            lines[entry.lines.start].insert_str(0, &format!("{control}pam_permit.so\n"));
        } else if earlier.any(|other| other.kind == entry.kind && other.module().is_some_and(jumps))
        {
            let kind = entry.kind.unwrap_or_default();
            let stand_in = format!("{kind} [default=ignore] pam_permit.so\n");
            lines[entry.lines.start].insert_str(0, &stand_in);
        }
    }
    lines.concat()
}

/// The number of lines in the file itself that let some users jump over the task.
fn exemptions(files: &Files, service: &str, text: &str) -> Result<usize> {
    let stack = Stack::new(files, service, "auth", text)?;
    let entries = parse::entries(text);
    let steps = stack.steps.iter().filter(|step| step.level == 0);
    let own: Vec<_> = steps
        .map(|step| entries.get(step.entry)?.module())
        .collect();
    let task = own
        .iter()
        .position(|module| module.is_some_and(Module::is_task));
    let above = own[..task.unwrap_or(0)].iter().rev().zip(1..);
    let is_exemption = |(module, distance): &(&Option<&Module>, usize)| {
        module.is_some_and(|module| {
            matches!(module.role(), Role::Exemption | Role::Key)
                && module.control.longest_jump() >= *distance
        })
    };
    Ok(above.filter(is_exemption).count())
}

fn plan_gate(files: &mut Files, is_used: bool) -> Result<()> {
    let ours = GATE_FILES.map(|(_, text)| text).concat();
    for (name, text) in GATE_FILES {
        salvage::keep_copy(files, name, &ours)?;
        let planned = files.plan(name, is_used.then(|| text.to_owned()));
        planned.map_err(|error| error.within(name))?;
    }
    Ok(())
}

fn block_of(files: &Files, service: &str) -> Option<Block> {
    Parts::new(&files.read_own(service).ok()??).ok()?.block
}

fn includes_twin(files: &Files, service: &str) -> bool {
    let is_twin = |name: &String| name.rsplit('/').next() == twin(service);
    Stack::auth(files, service).is_ok_and(|stack| stack.included.iter().any(is_twin))
}
