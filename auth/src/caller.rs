//! What is believed of a caller that is not root. Any program of that user could be the one.

use std::fs;

use mousedyn_protocol::Parties;
use mousedyn_system::doors;

/// Those that it has sent, if root has written just these for a service that needs no root.
/// Otherwise none: `audit` or `strictness=lenient` would bring free or easier tries.
pub fn arguments(parties: &Parties, sent: Vec<String>) -> Vec<String> {
    let service = &parties.service;
    let is_own = doors::may_be_locker(service);
    // Backups have a dot.
    let text = (is_own && !service.contains(['/', '.']))
        .then(|| fs::read_to_string(format!("/etc/pam.d/{service}")).ok())
        .flatten();
    match text.is_some_and(|text| has_line(&text, &sent)) {
        true => sent,
        false => Vec::new(),
    }
}

fn has_line(text: &str, arguments: &[String]) -> bool {
    text.lines().any(|line| {
        let code = line.split('#').next().unwrap_or_default();
        let is_auth = code.trim_start().starts_with("auth");
        let after = code.split_once("pam_mousedyn.so").filter(|_| is_auth);
        after.is_some_and(|(_, words)| words.split_whitespace().eq(arguments))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_arguments_of_a_live_line_count() {
        let text = "# auth required pam_mousedyn.so audit\n\
            auth required pam_mousedyn.so nouserok strictness=strict # audit\n\
            session requisite pam_mousedyn.so debug\n";
        let has = |words: &str| {
            let words: Vec<_> = words.split(' ').map(str::to_owned).collect();
            has_line(text, &words)
        };
        assert!(has("nouserok strictness=strict"));
        assert!(!has("audit") && !has("nouserok") && !has("debug"));
    }
}
