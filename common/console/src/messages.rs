//! The words of what is said outside the task, through the host's conversation.

use mousedyn_flow::host::Message;
use mousedyn_flow::records::codes::FEW;
use mousedyn_flow::records::history::{Happening, Notice};
use mousedyn_flow::store::Cause;
use mousedyn_input::keys::Arrow;
use mousedyn_model::text::{count, duration};

pub const CODE_PROMPT: &str = "Recovery code (Enter to cancel): ";

/// It fits the narrowest window that can show the task.
pub(crate) const CHALLENGE: &str = "mousedyn: to show that you are not far away, use this\r\nmachine's own keyboard. Esc asks for a recovery code.\r\n";

/// One line, which takes the place of the one before. The arrows that are done become dots.
pub(crate) fn arrows(wanted: &[Arrow], done: usize) -> String {
    let word = |(index, arrow)| match index < done {
        true => ".".repeat(format!("{arrow:?}").len()),
        false => format!("{arrow:?}"),
    };
    let words: Vec<_> = wanted.iter().enumerate().map(word).collect();
    format!("\rPress the arrow keys: {}\x1b[K", words.join(" "))
}

pub fn words(message: &Message<'_>) -> String {
    match *message {
        Message::Missed { is_trial: true } => {
            "That did not match. This is a trial period, so it does not count.".to_owned()
        }
        Message::Missed { is_trial: false } => {
            "That did not match. To use a recovery code, press Esc at the task.".to_owned()
        }
        Message::MissLearned => "That did not match, so it was learned as yours.".to_owned(),
        Message::PasswordAgain => {
            "If your password is asked for again, it is all that you need.".to_owned()
        }
        Message::RunAgain => {
            "The command stopped waiting. Run it again: it will need no task.".to_owned()
        }
        Message::UseSudo => {
            "The command stopped waiting. Run it with sudo, which waits for the task.".to_owned()
        }
        Message::MissedLast => "That did not match.".to_owned(),
        Message::Stopped(why) => format!("The task ended: {why}."),
        Message::NoTask(why) => format!("No mouse task: {why}."),
        Message::CodeAccepted { left: 0 } => {
            "That was your last recovery code. Get new ones now.".to_owned()
        }
        Message::CodeAccepted {
            left: left @ 1..=FEW,
        } => {
            let left = count(left, "recovery code is", "recovery codes are");
            format!("Only {left} left. Get new ones soon.")
        }
        Message::CodeAccepted { left } => format!("Recovery code accepted; {left} are left."),
        Message::WrongCode => "That recovery code is wrong, or has been used.".to_owned(),
        Message::Fault(fault) if fault.cause == Cause::Denied => {
            "This program cannot use mousedyn: SELinux or a sandbox bars it from the store.".into()
        }
        Message::Fault(fault) => format!(
            "{fault}. An administrator must mend this, from a boot prompt if need be: \
             see LOCK-OUTS in pam_mousedyn(8)."
        ),
        Message::Misfit(misfit) => format!("You cannot log in yet: {misfit}."),
        Message::Notice(notice, ago) => told(notice, ago),
        Message::Taught => "mousedyn has learned how you move today.".to_owned(),
        Message::NoCodesLeft => {
            "You have no recovery codes left. Ask root to run `mousedyn codes` for you.".to_owned()
        }
        Message::ChangeNeedsCode => "That change takes one of your recovery codes.".to_owned(),
        Message::CodesNotKept => "The codes that were shown will not work.".to_owned(),
        Message::Unchanged(why) => format!("Nothing was changed: {why}."),
        Message::NotAdded(why) => format!("The other pointer was not enrolled: {why}."),
        Message::MustEnroll(fault) => {
            let why = fault.map(|fault| format!(" Root should also know that {fault}."));
            let why = why.unwrap_or_default();
            format!("You must enroll, at this machine's own console, before you can log in.{why}")
        }
    }
}

/// As "3 failed tries".
pub fn happened(notice: &Notice) -> String {
    let (one, many) = match notice.what {
        Happening::FailedTries => ("failed try", "failed tries"),
        Happening::CodeUsed => ("recovery code used", "recovery codes used"),
        Happening::NewCodes => ("change of recovery codes", "changes of recovery codes"),
        Happening::NewEnrollment => ("new enrollment", "new enrollments"),
        Happening::DeviceRemoved => ("device removed", "devices removed"),
        Happening::Taught => ("lesson taught", "lessons taught"),
        Happening::NewPointer => ("login with a new pointer", "logins with a new pointer"),
    };
    count(notice.count, one, many)
}

fn told(notice: &Notice, ago: u64) -> String {
    let latest = if notice.count > 1 { "the latest " } else { "" };
    format!("{}, {latest}{} ago.", happened(notice), duration(ago))
}
