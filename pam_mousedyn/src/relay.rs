//! Carries `mousedyn-auth`'s messages to the host's conversation and log, until it has decided.

use mousedyn_protocol::{Decision, Error, Order, PROGRAM, PROMPT_SECONDS, Reply};
use pam::module::PamHandle;

use crate::alarm::Held;
use crate::console::{self, Lent};
use crate::handle;
use crate::process::{Process, is_root};

/// Gives the process back only if it waits for [`Order::Finish`].
pub fn start(handle: &PamHandle, order: &Order) -> (Decision, Option<Process>) {
    match Process::start() {
        Ok(process) => relay(handle, process, order),
        Err(cause) => fail(handle, &format!("cannot be started: {cause}")),
    }
}

pub fn relay(handle: &PamHandle, process: Process, order: &Order) -> (Decision, Option<Process>) {
    let (alarm, mut lent) = (Held::new(), None);
    match follow(handle, &process, order, &alarm, &mut lent) {
        // Nobody but root is believed that the whole stack has succeeded.
        Ok(decision) => {
            let is_waiting = decision.awaits_finish() && is_root();
            (decision, is_waiting.then_some(process))
        }
        Err(fault) => {
            // It must be gone first, or it could draw again.
            drop(process);
            lent.into_iter().for_each(Lent::take_back);
            fail(handle, &fault.to_string())
        }
    }
}

fn follow(
    handle: &PamHandle,
    process: &Process,
    order: &Order,
    alarm: &Held,
    lent: &mut Option<Lent>,
) -> Result<Decision, Error> {
    process.send(order)?;
    loop {
        let reply = process.receive()?;
        if matches!(reply, Reply::Taking(1..) | Reply::Borrowing | Reply::Alive) {
            console::wake();
        }
        match reply {
            Reply::Log(priority, line) => handle::log(handle, priority.into(), &line),
            Reply::Tell(text) => handle::tell(handle, &text),
            Reply::Ask(prompt) => {
                let answer = alarm.within(PROMPT_SECONDS, || handle::ask(handle, &prompt));
                process.send(&Order::Answer(answer.unwrap_or_default()))?;
            }
            Reply::Taking(number) => {
                *lent = Lent::new(number);
                process.send(&Order::Answer(Default::default()))?;
            }
            Reply::Borrowing => *lent = Some(Lent::Screen),
            Reply::Returned => *lent = None,
            Reply::Alive | Reply::Status(_) => {}
            Reply::Done(decision) => return Ok(decision),
        }
    }
}

fn fail(handle: &PamHandle, fault: &str) -> (Decision, Option<Process>) {
    let line = format!("{PROGRAM} {fault}");
    handle::log(handle, libc::LOG_ERR, &format!("refused: {line}"));
    handle::tell(handle, &format!("{line}."));
    (Decision::Broken, None)
}
