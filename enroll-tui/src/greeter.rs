//! The switch for our extension of gdm's greeter, which spares the second password.
//!
//! It is a GSettings default for the greeter's desktop alone. Every distribution reads those in the
//! same way, unlike gdm's dconf profile, and an administrator's own list of extensions comes first.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use mousedyn_command::files::replace;
use mousedyn_pamd::doors::Way;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::{Found, Survey};

use crate::output::complain;

/// A default must lie beside the schema that it belongs to.
const SCHEMAS: &str = "/usr/share/glib-2.0/schemas";
const SHELLS_SCHEMA: &str = "org.gnome.shell.gschema.xml";
const SWITCH: &str = "90_mousedyn.gschema.override";
const TEXT: &str = "\
# Written by `mousedyn setup`, and deleted by `mousedyn setup --undo`.
[org.gnome.shell:GNOME-Greeter]
enabled-extensions=['greeter@mousedyn']
";

/// Whether the extension must be turned on or off to suit these files. It is on while gdm has the task.
pub fn due(files: &Files) -> Option<bool> {
    let is_gdm = |door: &Found| door.way == Some(Way::Gdm);
    let has = |name| Path::new(SCHEMAS).join(name).exists();
    let is_wanted = has(SHELLS_SCHEMA) && Survey::of(files).with_task().any(is_gdm);
    (is_wanted != has(SWITCH)).then_some(is_wanted)
}

/// A failure is only a warning: /usr may be read-only, and a login works without the extension.
pub fn tend() {
    if let Some(Err(error)) = due(&Files::installed()).map(turn) {
        let warning = format!("the extension for gdm's greeter is left as it was: {error:#}");
        complain(warning);
    }
}

fn turn(is_on: bool) -> anyhow::Result<()> {
    let switch = Path::new(SCHEMAS).join(SWITCH);
    let set = |is_on| match is_on {
        true => replace(&switch, TEXT, 0o644),
        false => fs::remove_file(&switch).context(format!("cannot delete {}", switch.display())),
    };
    set(is_on)?;
    // The file must tell what the greeter will do, so that the next `setup` tries again.
    compile().or_else(|error| set(!is_on).and(Err(error)))
}

fn compile() -> anyhow::Result<()> {
    // The result must be readable by every desktop, whatever root's umask is.
    let script = "umask 022; exec glib-compile-schemas \"$0\"";
    let ran = Command::new("/bin/sh")
        .args(["-c", script, SCHEMAS])
        .output();
    let ran = ran.context("cannot run glib-compile-schemas")?;
    let said = String::from_utf8_lossy(&ran.stderr);
    ensure!(ran.status.success(), "{}", said.trim());
    Ok(())
}
