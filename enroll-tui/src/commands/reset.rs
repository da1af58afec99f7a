//! `mousedyn reset`

use mousedyn_flow::keeping;

use crate::output::say;
use crate::users;

#[derive(clap::Args)]
pub struct Arguments {
    user: String,
}

pub fn run(Arguments { user }: &Arguments) -> anyhow::Result<()> {
    keeping::reset(&users::enrolled(&users::store()?, user)?.files()?)?;
    say(format!("{user} can try again now."))
}
