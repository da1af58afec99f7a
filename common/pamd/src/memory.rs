//! Which services have had the task. Another package can replace a service's file, so this is
//! kept outside pam.d.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::files::Files;

pub const PATH: &str = "/etc/security/mousedyn.guarded";
const HEADER: &str = "\
# Written by `mousedyn setup`: each service that has the task, and its arguments.
# `mousedyn doctor` reports one that loses it. `mousedyn setup --undo` forgets it.
";

/// Each service, with the arguments of its task as they are written in pam.d.
pub type Memory = BTreeMap<String, String>;

pub fn read(files: &Files) -> Memory {
    let text = files.read_own(PATH).ok().flatten().unwrap_or_default();
    let lines = text.lines().map(str::trim);
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let pairs = lines.map(|line| line.split_once(' ').unwrap_or((line, "")));
    let owned = pairs.map(|(service, arguments)| (service.to_owned(), arguments.to_owned()));
    owned.collect()
}

pub(crate) fn plan(files: &mut Files, memory: &Memory) -> Result<()> {
    let line = |(service, arguments)| format!("{service} {arguments}").trim().to_owned() + "\n";
    let lines: String = memory.iter().map(line).collect();
    let text = (!lines.is_empty()).then(|| HEADER.to_owned() + &lines);
    files.plan(PATH, text).map_err(|error| error.within(PATH))
}
