//! What is believed of a caller that is not root. Any program of that user could be the one.

use mousedyn_pamd::Stack;
use mousedyn_pamd::files::Files;
use mousedyn_protocol::Parties;

/// Those that it has sent, if the stack of the service that it names reaches a task with just
/// these. Otherwise none: `audit` or `strictness=lenient` would bring free or easier tries.
pub fn arguments(parties: &Parties, sent: Vec<String>) -> Vec<String> {
    match Stack::reaches_task_with(&Files::installed(), &parties.service, &sent) {
        true => sent,
        false => Vec::new(),
    }
}
