//! The words on each screen.

use mousedyn_flow::records::learning::DAYS;
use mousedyn_flow::screen::{Escape, Note, Part, Purpose, Screen, Shortfall};
use mousedyn_flow::screen::{Judged, Progress};
use mousedyn_model::device::Kind;
use mousedyn_model::keys::PHRASE;
use mousedyn_model::secret::{LONGEST, SHORTEST};
use mousedyn_model::text::count;
use mousedyn_model::verifier::FEWEST;

use crate::view::{Body, Field, Figure, Gauge, Pad, Page, Picture, Tone, View};

const GO_ON: (&str, &str) = ("Click or Enter", "go on");

/// The title says who and what the screen is for.
pub fn view<'a>(title: &'a str, screen: &'a Screen, escape: Escape) -> View<'a> {
    let escape = match (screen, escape) {
        (Screen::Offer { is_required: true }, _) => "log out",
        (Screen::Offer { .. }, _) => "not now",
        (Screen::Codes(_), _) => "do not use these codes",
        (_, Escape::Code) => "recovery code",
        (_, Escape::Skip) => "skip: this is a trial period",
        (_, Escape::Pause) => "pause",
        (_, Escape::Stop) => "stop",
    };
    let escape = ("Esc", escape);
    let mut keys = match screen {
        Screen::Greeting { has_menu: true, .. } => vec![escape, ("M", "menu, once you are in")],
        Screen::Checking => Vec::new(),
        Screen::Consent(_) => vec![("Y", "it is mine"), ("Ctrl-C", "cancel")],
        Screen::WereTheyYours(_) => vec![("Y", "mine: learn them"), ("N", "learn nothing")],
        Screen::MayStop => vec![("Enter", "stop here"), ("N", "finish it now"), escape],
        Screen::Said(_) => vec![GO_ON],
        Screen::CodePrompt(..) => vec![("Enter", "use it"), ("Esc", "go back")],
        Screen::Menu { .. } => vec![("Enter", "go on to your session")],
        Screen::Offer { .. } => vec![("Enter", "enroll"), escape],
        Screen::Sweeps(..) => vec![("Enter", "keep the usual speed"), escape],
        Screen::NewPointer(..) => vec![("Enter", "keep the enrolled speed"), escape],
        Screen::Paused => vec![("Enter", "go on"), escape],
        Screen::NotSaved(_) => vec![("Enter", "try again"), escape],
        Screen::Replace(_) => vec![("Y", "replace it"), escape],
        Screen::SameOrAnother(_) => vec![("Y", "replace it"), ("N", "keep both"), escape],
        Screen::AddAnother { .. } => vec![("Y", "enroll it too"), ("Enter", "not now")],
        Screen::Codes(_) => vec![("Y", "I have written them down"), escape],
        Screen::Greeting { .. }
        | Screen::Field { .. }
        | Screen::Pad { .. }
        | Screen::Phrase { .. }
        | Screen::Welcome(_)
        | Screen::Unplugged(_) => vec![escape],
        _ => vec![GO_ON, escape],
    }
    .into_iter()
    .map(|(key, does)| (key, does.to_owned()))
    .collect::<Vec<_>>();
    let mut shown = Vec::new();
    if let Screen::Field { part, facts, .. } | Screen::Pad { part, facts, .. } = screen {
        if part.is_adjustable() {
            keys.push(("+ -", format!("speed {:.0} %", 100.0 * facts.speed)));
        }
        shown.extend(facts.tries_left.map(tries));
        shown.extend(facts.seconds_left.map(|left| format!("{left} s left")));
    }
    View {
        title,
        keys,
        facts: shown,
        body: body(screen),
    }
}

pub fn verdict(judged: &Judged) -> String {
    let made = judged.movements;
    match (judged.verdict, &judged.reasons) {
        (Ok(()), _) => format!("Accepted after {made} movements"),
        (Err(_), None) => "Rejected: the path or the hand is not the owner's".to_owned(),
        (Err(reason), _) => format!("Rejected after {made} movements: {reason}"),
    }
}

fn body(screen: &Screen) -> Body<'_> {
    let bad = |heading: String| Page::new(heading).tone(Tone::Bad);
    Body::Page(match screen {
        &Screen::Field {
            target,
            pointer,
            part,
            progress,
            unclicked,
            ..
        } => {
            let Progress { done, of } = progress;
            let label = match part {
                Part::Login if done >= FEWEST => format!("{} of at most {of}", done + 1),
                part => label(part),
            };
            let gauge = Gauge { label, progress };
            return Body::Field(Field {
                target,
                pointer,
                gauge,
                hint: unclicked.map(how_to_click),
            });
        }
        &Screen::Pad {
            pointer,
            clicked,
            part,
            ..
        } => {
            let label = label(part);
            return Body::Pad(Pad {
                pointer,
                clicked,
                label,
            });
        }
        Screen::Verdict(judged) => {
            let heading = verdict(judged);
            let tone = judged.verdict.map_or(Tone::Bad, |()| Tone::Good);
            match &judged.reasons {
                Some(reasons) => {
                    return Body::Picture(Picture {
                        heading,
                        tone,
                        reasons,
                    });
                }
                None => Page::new(heading).tone(tone),
            }
        }
        Screen::Greeting {
            asking,
            enrolled,
            trouble,
            is_secret,
            note,
            tries_left,
            ..
        } => {
            let enrolled = Kind::either(enrolled);
            let begin = asked(Page::new(format!("Click the {enrolled} to begin")), asking);
            let tries = tries_left.map(|left| format!("{}.", tries(left)));
            let said = note.iter().map(|note| noted(*note, &enrolled)).chain(tries);
            let said = said.collect::<Vec<_>>().join(" ");
            let page = match trouble {
                Some(trouble) => bad(format!("Waiting for a {enrolled}"))
                    .line(format!("Plug one in: {trouble}.")),
                None if *note == Some(Note::Missed) => {
                    return Body::Page(
                        bad("That did not match".into())
                            .line(format!("Click the {enrolled} to begin again."))
                            .line(said),
                    );
                }
                None if *is_secret => {
                    begin.line("Then enter your secret path twice, at your usual pace.")
                }
                None => begin
                    .line("Then click each target, at your usual pace.")
                    .figure(Figure::Legend),
            };
            page.line(said)
        }
        Screen::Phrase {
            typed,
            progress,
            note,
        } => {
            let place = progress.map(|Progress { done, of }| format!(": {} of {of}", done + 1));
            let note = note.map(|note| noted(note, ""));
            Page::new(format!("Type this phrase{}", place.unwrap_or_default()))
                .line(note.unwrap_or("In one go, at your usual pace.".to_owned()))
                .figure(Figure::Phrase(PHRASE, *typed))
        }
        Screen::Checking => Page::new("Checking"),
        Screen::Consent(asking) => asked(Page::new("Is this your command?"), asking),
        Screen::WereTheyYours(tries) => Page::new(match tries {
            1 => "Was that try yours?".to_owned(),
            _ => format!("Were those {tries} tries yours?"),
        })
        .line("The code is right. If it was your hand that was refused,")
        .line("mousedyn can learn it now, and know it the next time."),
        Screen::MayStop => Page::new("That is enough to begin")
            .tone(Tone::Good)
            .line("Stop here, and a trial period learns the rest from your logins.")
            .line(format!(
                "That takes {DAYS} days or more, in which nobody is turned away."
            ))
            .line("Finishing it now takes three more minutes."),
        Screen::Said(lines) => lines.iter().fold(Page::new("Please note"), Page::line),
        Screen::CodePrompt(lines, typed) => (lines.iter())
            .fold(Page::new("Type a recovery code"), Page::line)
            .line("")
            .line(format!("{}_", "*".repeat(*typed))),
        Screen::Welcome(Purpose::Enroll { rounds, may_stop }) => {
            Page::new("Move the mouse or touchpad that you will log in with")
                .line(match may_stop {
                    true => "A warm-up and two short rounds take about a minute.".to_owned(),
                    false => {
                        format!("After a warm-up come {rounds} short rounds, and a trial login.")
                    }
                })
                .line("Sit as you usually do. Nothing is saved before the end.")
        }
        Screen::Welcome(Purpose::Add(kind)) => Page::new(format!("Move the {kind} to begin")),
        Screen::Welcome(Purpose::Record) => Page::new("Move the mouse or touchpad to begin"),
        Screen::Welcome(Purpose::Try { rounds }) => Page::new("Move your mouse to begin")
            .line(format!(
                "{rounds} short rounds teach mousedyn how your hand moves."
            ))
            .line("Then see whether it tells you from a friend. Nothing is stored."),
        &Screen::Sweeps(kind, progress) | &Screen::NewPointer(kind, progress) => {
            let what = match kind {
                Kind::Touchpad => "your finger".to_owned(),
                kind => format!("the {kind}"),
            };
            let label = "Sweeps".to_owned();
            let heading = match screen {
                Screen::Sweeps(..) => "Warm-up".to_owned(),
                _ => format!("Warm-up for a new {kind}"),
            };
            Page::new(heading)
                .line(format!(
                    "Sweep {what} left and right, as far as is comfortable."
                ))
                .line("One sweep will then cross the screen.")
                .figure(Figure::Gauge(Gauge { label, progress }))
        }
        Screen::Practice(kind) => {
            let page = Page::new("Practice")
                .line("Click each target as it appears, at your usual pace.")
                .figure(Figure::Legend);
            match kind {
                Kind::Tablet => page,
                _ => page.line("If the pointer feels too slow or too fast, press + or -."),
            }
        }
        &Screen::Rest(progress) => {
            let label = format!("Next: {}", label(Part::Round(progress)).to_lowercase());
            let page = match progress.done {
                0 => Page::new("Ready").line("From here on your movements count. Do not hurry."),
                _ => Page::new("Rest").line("Let go for a moment, and loosen your hand."),
            };
            page.figure(Figure::Gauge(Gauge { label, progress }))
        }
        Screen::OneMoreRound(why) => Page::new("One more round").line(match why {
            Shortfall::Loose => {
                "Your pace has varied, so another round will make the template safer."
            }
            Shortfall::TrialMissed => {
                "The trial did not match. Do one more round, and then try it again."
            }
        }),
        Screen::Trial => {
            Page::new("Trial login").line("This is what you will do after your password.")
        }
        Screen::Lesson => Page::new("Teach it how you move today")
            .line("Do the task for half a minute, at your usual pace.")
            .line("What it knew of you is kept, and this is added."),
        Screen::ChoosePath => Page::new("Choose a secret path")
            .line(format!(
                "{SHORTEST} to {LONGEST} buttons, some clicked once and some twice."
            ))
            .line("At login you will enter it from memory. Make sure that nobody is watching."),
        Screen::ChooseAgain(Some(weakness)) => {
            bad("Choose again".into()).line(weakness.to_string())
        }
        Screen::ChooseAgain(None) => bad("Choose again".into()).line("The two paths differed."),
        Screen::OtherPath => bad("That was another path".into()),
        Screen::Paused => Page::new("Paused").line("If you stop now, nothing is kept."),
        Screen::Unplugged(kind) => {
            bad(format!("The {kind} was unplugged")).line("Plug it in again, and move it.")
        }
        Screen::Turn { is_friend: false } => {
            Page::new("Your turn").line("Log in as yourself, at your usual pace.")
        }
        Screen::Turn { is_friend: true } => {
            Page::new("A friend's turn").line("Hand over the mouse, or move as someone else would.")
        }
        Screen::Offer { is_required } => Page::new(match is_required {
            true => "This machine requires a second factor",
            false => "Add a second factor to your login?",
        })
        .line("After your password you will click a few targets,")
        .line("and the way that your hand moves will show that it is you.")
        .line("Enrolling takes one to four minutes."),
        Screen::Menu {
            codes_left,
            needs_code,
        } => Page::new("You are in")
            .tone(Tone::Good)
            .line("1  Enroll again, or add a device")
            .line(format!("2  Get new recovery codes ({codes_left} left)"))
            .line("3  Teach it how you move today")
            .line("")
            .line(if *needs_code {
                "Each takes one of your recovery codes."
            } else {
                "If it did not know your hand, choose 3. That takes half a minute."
            }),
        Screen::Replace(kind) => Page::new(format!("Replace the template for this {kind}?"))
            .line("What it has learned goes with it, once the new one has passed its trial."),
        Screen::SameOrAnother(kind) => Page::new(format!("Is this the {kind} that is enrolled?"))
            .line(
                "If so, the new template takes the place of the old, once it has passed its trial.",
            )
            .line("If it is another, both are kept."),
        Screen::AddAnother { kind, name } => Page::new(format!("Enroll the {kind} too?"))
            .line(format!(
                "Your enrollment is saved. This machine also has \"{name}\"."
            ))
            .line("With both enrolled, either lets you in."),
        Screen::NotSaved(why) => bad("The enrollment could not be saved".into())
            .line(format!("{why}."))
            .line("It is kept until three minutes after your last key or click."),
        Screen::Codes(codes) => codes.iter().fold(
            Page::new("Your recovery codes")
                .line("Each lets you in once without the mouse: press Esc at the task.")
                .line("Write them down now. They are not shown again.")
                .line("They take the place of any others only when you press Y.")
                .line(""),
            Page::line,
        ),
    })
}

/// A match may give the command root, so the page names it.
fn asked(page: Page, asking: &Option<String>) -> Page {
    match asking {
        Some(command) => page
            .line(format!("This is for: {command}"))
            .line("If you did not just ask for that, press Ctrl-C."),
        None => page,
    }
}

fn how_to_click(kind: Kind) -> &'static str {
    match kind {
        Kind::Touchpad => "No click came. Press the pad down, or use its button.",
        _ => "No click came. Press the left or the right button.",
    }
}

fn label(part: Part) -> String {
    match part {
        Part::Login => "Movements".to_owned(),
        Part::Practice => "Practice".to_owned(),
        Part::Lesson => "Lesson".to_owned(),
        Part::Round(Progress { done, of }) => format!("Round {} of {of}", done + 1),
        Part::Entering(time) => format!("{time} of 2"),
        Part::Choosing => "Choose".to_owned(),
        Part::Confirming => "Confirm".to_owned(),
    }
}

fn tries(left: u32) -> String {
    format!("{} left", count(left, "try", "tries"))
}

fn noted(note: Note, enrolled: &str) -> String {
    match note {
        Note::Missed => "Try once more, at your usual pace.".to_owned(),
        Note::MenuWillOpen => "The menu will open once you are in.".to_owned(),
        Note::NotEnrolled(kind) => format!("The {kind} is not enrolled. Use the {enrolled}."),
        Note::Unclicked(kind) => how_to_click(kind).to_owned(),
        Note::Typo => "A typo. Type it again from the start.".to_owned(),
        Note::Hesitated => "Once more, without a pause.".to_owned(),
    }
}
