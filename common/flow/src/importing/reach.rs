//! What a removal covers beyond the enrollments that it names.
//!
//! Until a removal reaches a machine, its user can go on adding devices and making codes there.
//! Whatever it is found to cover is named in a further removal, so that names alone decide after.

use crate::merging::{are_kin, believed};
use crate::records::enrollment::Enrollment;
use crate::records::removals::{Mark, Removal, Removals};

/// What one machine has of a user. One side of an import is the store, and the other the file.
pub struct Side<'a> {
    pub user: &'a str,
    pub removals: &'a Removals,
    pub enrollments: &'a [Enrollment],
    pub sheets: Vec<String>,
}

impl Side<'_> {
    /// What this side's removals cover of what `other` has made without knowing of them.
    pub fn reach(&self, other: &Self, now: u64) -> Option<Removal> {
        if self.has_removed_user(other, now) {
            return Some(Removal {
                is_all: true,
                generation: Some(self.removals.generation(self.user)),
                ..self.naming_all(other)
            });
        }
        let is_news = |mark| self.has_removed(mark) && !other.has_removed(mark);
        let successors = other.living().filter(|one| Mark::line(one).any(is_news));
        let removal = self.naming(successors);
        (!removal.enrollments.is_empty()).then_some(removal)
    }

    /// Root's enrollment ousts all that only a password made on a machine that did not know of it,
    /// with its codes, since a stranger who has the password may have been there first.
    pub fn ousts(&self, other: &Self) -> bool {
        let is_roots = |one: &Enrollment| one.lineage.founded.is_none();
        let is_unrelated = |one| !self.enrollments.iter().any(|own| are_kin(own, one));
        let mut theirs = other.enrollments.iter();
        self.enrollments.iter().any(is_roots)
            && !other.enrollments.is_empty()
            && theirs.all(|one| !is_roots(one) && is_unrelated(one))
    }

    /// Whether this side has removed the user as a whole, and all that `other` has is from before.
    fn has_removed_user(&self, other: &Self, now: u64) -> bool {
        let (own, user) = (self.removals, self.user);
        let lines = || other.enrollments.iter().flat_map(Mark::line);
        // Format 2 does not count generations, so its removals are known only by what they name.
        let mut uncounted = own.whole(user).filter(|one| one.generation.is_none());
        let names_news = |one: &Removal| {
            lines().any(|mark| one.enrollments.contains(&mark) && !other.has_removed(mark))
        };
        if uncounted.any(names_news) {
            return true;
        }
        if own.generation(user) <= other.removals.generation(user) {
            return false;
        }
        let former = (other.removals.of(user)).flat_map(|one| one.enrollments.iter().copied());
        let marks: Vec<_> = lines().chain(former).collect();
        let has_shared = own.whole(user).any(|one| {
            marks.iter().any(|mark| one.enrollments.contains(mark))
                || other.sheets.iter().any(|sheet| one.sheets.contains(sheet))
        });
        // Machines that never shared this user have only dates to go by. Someone who has enrolled
        // again is welcome, and must not lose a laptop's enrollment to a desktop's past.
        let date = own.of(user).filter_map(|one| one.date);
        let date = date.map(|date| believed(date, now)).max().unwrap_or(0);
        has_shared || self.living().next().is_none() && lines().any(|mark| mark.enrolled < date)
    }

    /// A removal of all that `other` has, codes included.
    pub fn naming_all(&self, other: &Self) -> Removal {
        let (mut sheets, named) = (other.sheets.clone(), self.removals.sheets(self.user));
        sheets.retain(|sheet| !self.sheets.contains(sheet) && !named.contains(sheet));
        Removal {
            sheets,
            ..self.naming(other.enrollments.iter())
        }
    }

    /// Leaves out what is named already, and what this side still uses.
    fn naming<'a>(&self, enrollments: impl Iterator<Item = &'a Enrollment>) -> Removal {
        let in_use: Vec<_> = self.living().flat_map(Mark::line).collect();
        let is_new = |mark: &Mark| !self.has_removed(*mark) && !in_use.contains(mark);
        Removal {
            user: self.user.to_owned(),
            enrollments: enrollments.flat_map(Mark::line).filter(is_new).collect(),
            ..Removal::default()
        }
    }

    fn living(&self) -> impl Iterator<Item = &Enrollment> {
        (self.enrollments.iter()).filter(|one| !self.has_removed(Mark::of(one)))
    }

    fn has_removed(&self, mark: Mark) -> bool {
        self.removals.has(self.user, mark)
    }
}
