//! What a guarded su or sudo means for those who come in over ssh.

use std::process::Command;

use mousedyn_flow::settings::Settings;
use mousedyn_system::ssh;

pub const BYPASS: &str = "sshd takes passwords, so with exempt-remote anyone who has the password gets past the task by `ssh localhost`";
pub const CURE: &str =
    "Set PasswordAuthentication and KbdInteractiveAuthentication to no in sshd_config.";

/// The notes for `setup`, of which there are none where no ssh server runs.
pub fn notes(settings: &Settings) -> Vec<String> {
    if !ssh::is_served() {
        return Vec::new();
    }
    let usual = match settings.exempt_remote {
        true => "In sessions that come over ssh, su and sudo take the password alone.",
        false => {
            "Over ssh each su or sudo takes a recovery code, unless you set exempt-remote = true in /etc/security/mousedyn.toml."
        }
    };
    let warning = takes_passwords().then(|| format!("WARNING: {BYPASS}. {CURE}"));
    [usual.to_owned()].into_iter().chain(warning).collect()
}

pub fn is_bypassed(settings: &Settings) -> bool {
    settings.exempt_remote && ssh::is_served() && takes_passwords()
}

/// OpenSSH and its peers take passwords unless told not to, so only sshd's own word is a no.
fn takes_passwords() -> bool {
    let mut sshd = Command::new("sshd");
    let shown = sshd
        .arg("-T")
        .env("PATH", "/usr/sbin:/usr/bin:/sbin")
        .output();
    let shown = shown.map(|output| output.stdout).unwrap_or_default();
    let has = |line| {
        String::from_utf8_lossy(&shown)
            .lines()
            .any(|one| one == line)
    };
    !(has("passwordauthentication no") && has("kbdinteractiveauthentication no"))
}
