//! One module for each subcommand.

mod codes;
mod completions;
mod doctor;
mod enroll;
mod eval;
mod export;
mod fit;
mod fit_signals;
mod gaze_bridge;
mod identify;
mod import;
mod list;
mod rebind;
mod record;
mod remove;
mod reset;
mod score;
mod setup;
mod status;
mod teach;
mod train;
mod try_out;
mod upgrade;
mod verify;

use clap::{CommandFactory, FromArgMatches};

use crate::output::Answer;

/// The headings in `--help`, each with the first command below it.
const HEADINGS: [(&str, &str); 5] = [
    ("Getting started", "try"),
    ("Looking after users", "verify"),
    ("Many machines", "export"),
    ("Installing", "upgrade"),
    ("Research", "record"),
];
const EXAMPLES: &str = "\
Examples:
  mousedyn try                  See how it works; needs no root and stores nothing
  sudo mousedyn enroll alice    Enroll at this machine's own screen and mouse
  sudo mousedyn setup --audit   Begin a trial period, which turns nobody away
  sudo mousedyn status --rates  See whether it is time to enforce it
  sudo mousedyn doctor          Find out why it does not work

Exit status: 0 for yes or done, 1 for no (no match, problems found), 2 for an error.";

/// A second factor for login: how you move the mouse
#[derive(clap::Parser)]
#[command(name = "mousedyn", version, after_help = EXAMPLES)]
pub enum Command {
    /// Try it out, with no root and nothing stored
    Try(try_out::Arguments),
    /// Learn how a user moves, and save it after a trial login
    Enroll(enroll::Arguments),
    /// Turn it on for login, or off again
    Setup(setup::Arguments),
    /// Show each user's templates, pass rate and recovery codes
    Status(status::Arguments),
    /// Find out why it does not work
    Doctor(doctor::Arguments),
    /// Do the login task, and see why it passes or fails
    Verify(verify::Arguments),
    /// Learn how a user moves today, or take back what was learned
    Teach(teach::Arguments),
    /// List the enrolled users and their devices
    List,
    /// End a user's wait after failed tries
    Reset(reset::Arguments),
    /// Replace a user's recovery codes
    Codes(codes::Arguments),
    /// Mend an enrollment after its account's name or uid changed
    Rebind(rebind::Arguments),
    /// Delete a user's enrollment
    Remove(remove::Arguments),
    /// Write enrollments to a file, for another machine
    Export(export::Arguments),
    /// Read enrollments from another machine
    Import(import::Arguments),
    /// Bring what an earlier version set up into its present form
    Upgrade(upgrade::Arguments),
    /// Make an input device from a gaze tracker, for login to read
    GazeBridge(gaze_bridge::Arguments),
    /// Print completions for a shell
    Completions(completions::Arguments),
    /// Record rounds of the task to a file
    Record(record::Arguments),
    /// Make a template from a recording
    Train(train::Arguments),
    /// Judge each attempt in a recording against a template
    Score(score::Arguments),
    /// Rank the enrolled users for each attempt in a recording
    Identify(identify::Arguments),
    /// Measure error rates on a study
    Eval(eval::Arguments),
    /// Fit population statistics on studies
    Fit(fit::Arguments),
    /// Fit the statistics of typing, clicks and gaze on studies
    FitSignals(fit_signals::Arguments),
}

impl Command {
    /// Ends the process after `--help` or a mistake.
    pub fn from_arguments() -> Self {
        let command = Self::command();
        let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
        for sub in command.get_subcommands() {
            let name = sub.get_name();
            if let Some((heading, _)) = HEADINGS.iter().find(|(_, first)| *first == name) {
                template += &format!("\n{heading}:\n");
            }
            let about = sub.get_about().map(ToString::to_string).unwrap_or_default();
            template += &format!("  {name:<12} {about}\n");
        }
        let command = command.help_template(template + "\nOptions:\n{options}{after-help}\n");
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> anyhow::Result<Answer> {
        match self {
            Self::Setup(arguments) => return setup::run(&arguments),
            Self::Upgrade(arguments) => return upgrade::run(&arguments),
            Self::Verify(arguments) => return verify::run(&arguments),
            Self::Doctor(arguments) => return doctor::run(&arguments),
            Self::Try(arguments) => try_out::run(&arguments),
            Self::Enroll(arguments) => return enroll::run(&arguments),
            Self::Teach(arguments) => return teach::run(&arguments),
            Self::Status(arguments) => status::run(&arguments),
            Self::List => list::run(),
            Self::Reset(arguments) => reset::run(&arguments),
            Self::Codes(arguments) => codes::run(&arguments),
            Self::Rebind(arguments) => rebind::run(&arguments),
            Self::Remove(arguments) => return remove::run(&arguments),
            Self::Export(arguments) => return export::run(&arguments),
            Self::Import(arguments) => return import::run(&arguments),
            Self::GazeBridge(arguments) => gaze_bridge::run(&arguments),
            Self::Record(arguments) => record::run(&arguments),
            Self::Train(arguments) => train::run(arguments),
            Self::Score(arguments) => score::run(arguments),
            Self::Identify(arguments) => identify::run(&arguments),
            Self::Eval(arguments) => eval::run(arguments),
            Self::Fit(arguments) => fit::run(arguments),
            Self::FitSignals(arguments) => fit_signals::run(&arguments),
            Self::Completions(arguments) => completions::run(&arguments, Self::command()),
        }?;
        Ok(Answer::Yes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_stands_below_a_heading_and_every_heading_above_a_command() {
        let command = Command::command();
        let names = Vec::from_iter(command.get_subcommands().map(clap::Command::get_name));
        let places = HEADINGS.map(|(_, first)| names.iter().position(|name| *name == first));
        assert!(places[0] == Some(0) && places.is_sorted(), "{places:?}");
    }

    #[test]
    fn the_man_page_has_every_command_and_option() {
        let page = include_str!("../../etc/man/mousedyn.1").replace("\\-", "-");
        for command in Command::command().get_subcommands() {
            let heading = format!("\n.SS {}", command.get_name());
            let (_, rest) = page.split_once(&heading).expect(&heading);
            let section = rest.split("\n.S").next().unwrap();
            for option in command.get_arguments().filter_map(clap::Arg::get_long) {
                assert!(
                    section.contains(&format!("--{option}")),
                    "{heading} --{option}"
                );
            }
        }
    }
}
