//! The file of what root has removed.

use mousedyn_flow::records::removals::{Removal, Removals};
use mousedyn_flow::removing::Roster;
use mousedyn_flow::store::{Fault, User};

use crate::error::{Error, if_present};
use crate::folder::Folder;
use crate::format::STORE;
use crate::store::Store;

const FILE: &str = ".removed.toml";

impl Store {
    /// Writes only if there is a change.
    pub fn change_removals(&self, change: impl FnOnce(&mut Removals)) -> Result<(), Error> {
        let root = self.open()?;
        let lock = root.lock()?;
        let before = read(&root)?;
        let mut after = before.clone();
        change(&mut after);
        match after == before {
            true => Ok(()),
            false => lock.replace(FILE, &STORE.encode(&after)),
        }
    }
}

impl Roster for Store {
    fn stored(&self, name: &str) -> Result<Option<Box<dyn User + '_>>, Fault> {
        Ok(self.user(name)?.map(|user| Box::new(user) as _))
    }

    fn delete(&self, name: &str) -> Result<(), Fault> {
        Ok(self.remove(name).map(drop)?)
    }

    fn removals(&self) -> Result<Removals, Fault> {
        Ok(read(&self.open()?)?)
    }

    fn add_removals(&self, removals: &[Removal]) -> Result<(), Fault> {
        Ok(self.change_removals(|own| own.add(removals))?)
    }
}

fn read(root: &Folder) -> Result<Removals, Error> {
    Ok(if_present(root.decode(FILE, "delete it"))?.unwrap_or_default())
}
