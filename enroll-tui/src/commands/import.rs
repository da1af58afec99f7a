//! `mousedyn import`

use std::path::PathBuf;

use anyhow::Context;
use mousedyn_flow::enroll;
use mousedyn_model::text::plain;
use mousedyn_store::codes::Codes;
use mousedyn_store::profile::{Entry, Export};

use crate::output::{self, say};
use crate::{files, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `mousedyn export`
    file: PathBuf,
    /// Also replace a template that was enrolled at the same time or later
    #[arg(long)]
    replace: bool,
    /// Make no recovery codes; each user is offered theirs after their first match
    #[arg(long)]
    no_codes: bool,
}

pub fn run(
    Arguments {
        file,
        replace,
        no_codes,
    }: &Arguments,
) -> anyhow::Result<()> {
    let store = users::store()?;
    let export = Export::from_toml(&String::from_utf8_lossy(&files::read(file)?), file)?;
    // All are checked before any is stored.
    let check = |Entry { user, profile }| {
        let account = users::account(Some(&user))?;
        let local = store.user(account.name())?.and_then(|local| {
            local.template(profile.device).ok()?;
            local.profile(profile.device).ok()
        });
        let is_news = *replace || local.is_none_or(|local| local.enrolled < profile.enrolled);
        let device = profile.device;
        let trained = is_news.then(|| profile.train().context(user)).transpose()?;
        anyhow::Ok((account, device, trained))
    };
    let checked: anyhow::Result<Vec<_>> = export.entries.into_iter().map(check).collect();
    for (account, device, trained) in checked.context("nothing was imported")? {
        let name = plain(account.name());
        let Some(trained) = trained else {
            say(format!(
                "Kept {name}'s {device} template, which is no older."
            ))?;
            continue;
        };
        let codes = enroll::save(&store, &account, &trained)?;
        say(format!("Imported {name}'s {device} template."))?;
        match codes {
            Some(_) if *no_codes => {
                users::enrolled(&store, account.name())?.replace_codes(&Codes::default())?
            }
            Some(codes) => output::recovery_codes(account.name(), &codes)?,
            None => {}
        }
    }
    Ok(())
}
