//! Whether anything comes in over ssh.

use std::fs;

use crate::process::Process;
use crate::sessions::Session;

/// As /proc/net/tcp writes them.
const PORT: &str = ":0016";
const LISTENING: &str = "0A";

/// A no proves nothing: tmux and `systemd-run` hide where a command was typed.
pub fn has_started(process: &Process) -> bool {
    process.lineage().any(|ancestor| is_server(&ancestor))
}

/// Whether someone could log in from elsewhere now, or has a session from there.
pub fn is_served() -> bool {
    // With socket activation, systemd listens and no server runs. This process may have no network.
    let tables = ["tcp", "tcp6"].map(|table| fs::read_to_string(format!("/proc/1/net/{table}")));
    tables.iter().flatten().any(|table| is_listening(table))
        || Session::all().any(|session| session.is_remote)
        || Process::all().any(|process| is_server(&process))
}

fn is_server(process: &Process) -> bool {
    let servers = ["sshd", "dropbear", "tinysshd", "mosh-server", "tailscaled"];
    servers.iter().any(|name| process.name.starts_with(name))
}

fn is_listening(table: &str) -> bool {
    table.lines().any(|line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        matches!(fields[..], [_, local, _, LISTENING, ..] if local.ends_with(PORT))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_socket_that_listens_on_port_22_counts() {
        assert!(is_listening(
            "sl local\n 0: 00000000:0016 00000000:0000 0A 0"
        ));
        assert!(!is_listening(" 0: 0100007F:0277 00000000:0000 0A 0"));
        assert!(!is_listening(" 0: 0100007F:9000 0200007F:0016 01 0"));
    }
}
