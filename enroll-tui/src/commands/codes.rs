//! `mousedyn codes`

use anyhow::ensure;
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::store::Store as _;
use mousedyn_system::clock;
use rand::rngs::StdRng;

use crate::{output, users};

#[derive(clap::Args)]
pub struct Arguments {
    user: String,
    /// Do not ask whether they have been written down
    #[arg(long, short)]
    yes: bool,
}

pub fn run(Arguments { user: name, yes }: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let user = users::enrolled(&store, name)?;
    drop(store.reserve()?);
    let rng = &mut rand::make_rng::<StdRng>();
    issue(&user, rng, Some(clock::date()), |codes| {
        output::recovery_codes(name, &codes)?;
        ensure!(
            *yes || output::agrees(
                "Are they written down, so that the old ones can stop working?"
            )?,
            "these codes will not work, and the old ones still do"
        );
        Ok(())
    })
}
