//! What the flow may ask of NSS and pam.d, which are out of reach once this process is confined.

use mousedyn_flow::login::Asker;
use mousedyn_flow::settings::Settings;
use mousedyn_flow::store::{self, Found, Store as _};
use mousedyn_pamd::files::Files;
use mousedyn_store::Store;
use mousedyn_system::account::{self, Account};

pub struct Foresight {
    /// Each list of the settings, and whether it names the account.
    lists: Vec<(Vec<String>, bool)>,
    /// The names in those lists that stand for nobody.
    pub unknown: Vec<String>,
    /// Whether the flow may find that the account must enroll.
    pub may_be_overdue: bool,
    pub is_enforcing: bool,
}

impl Foresight {
    pub fn new(
        account: &Account,
        store: &Store,
        settings: &Settings,
        asker: Asker,
        is_audit: bool,
    ) -> Self {
        let (name, uid) = (account.name(), account.uid());
        let is_enrolled = || {
            matches!(
                store.find(store::Account { name, uid }),
                Ok(Found::Enrolled(_))
            )
        };
        // A slow directory must not hold up those who have enrolled.
        let has_duty = asker == Asker::Root && settings.asks_to_enroll() && !is_enrolled();
        let lists = [&settings.require_enrollment, &settings.offer_enrollment];
        let lists = lists.into_iter().filter(|_| has_duty);
        let unknown = lists.clone().flat_map(|names| account::unknown(names));
        let lists: Vec<_> = lists
            .map(|names| (names.clone(), account.is_meant(names)))
            .collect();
        Self {
            may_be_overdue: matches!(lists[..], [(_, true), _]),
            unknown: unknown.cloned().collect(),
            lists,
            // The caller's own line enforces the task, unless it is on trial.
            is_enforcing: !is_audit || mousedyn_pamd::is_enforcing(&Files::installed()),
        }
    }

    /// A list that was not looked up counts, as in an outage: the enrollment has just been removed.
    pub fn is_among(&self, names: &[String]) -> bool {
        let known = self.lists.iter().find(|(list, _)| list == names);
        known.map_or(!names.is_empty(), |(_, is_among)| *is_among)
    }
}
