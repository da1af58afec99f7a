//! One-time recovery codes. With 80 random bits each, a fast hash is enough to hide them.

use ctutils::CtEq;
use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

pub const ISSUED: usize = 8;
/// With no more than these, it is time for new ones.
pub const FEW: usize = 2;
const LENGTH: usize = 16;
/// Crockford's alphabet, which has no two letters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// By default there are none, as before a user's first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Codes {
    /// The salt also identifies this set of codes.
    salt: String,
    /// The sheets that came before. None of them may come back, with its spent codes unspent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    retired: Vec<String>,
    code: Vec<Code>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Code {
    sha256: String,
    /// A digit, so that spending a code changes one byte of the file.
    uses_left: u8,
}

/// Proof that a valid code was given, and can never be given again.
#[derive(Debug)]
pub struct Spent {
    left: usize,
}

impl Codes {
    /// What to store, and the codes themselves, to be shown once.
    pub fn issue(rng: &mut impl CryptoRng) -> (Self, Zeroizing<Vec<String>>) {
        let mut group = || -> String {
            let letter = |_| char::from(ALPHABET[rng.random_range(0..ALPHABET.len())]);
            (0..4).map(letter).collect()
        };
        let mut draw = || [(); LENGTH / 4].map(|()| group()).join("-");
        let salt = draw();
        let shown: Vec<_> = (0..ISSUED).map(|_| draw()).collect();
        let hashed = |code: &String| Code {
            sha256: hash(&salt, code),
            uses_left: 1,
        };
        let codes = Self {
            code: shown.iter().map(hashed).collect(),
            salt,
            retired: Vec::new(),
        };
        (codes, Zeroizing::new(shown))
    }

    pub fn left(&self) -> usize {
        self.code.iter().filter(|code| code.uses_left == 1).count()
    }

    /// False only before a user's first codes. Spent ones count.
    pub fn were_issued(&self) -> bool {
        !self.code.is_empty()
    }

    /// The names of this sheet and of all before it.
    pub fn sheets(&self) -> Vec<String> {
        let own = self.were_issued().then(|| self.salt.clone());
        self.retired.iter().cloned().chain(own).collect()
    }

    /// If this sheet is among them, there are no codes afterwards.
    pub fn retire(&mut self, sheets: &[String]) {
        if sheets.contains(&self.salt) {
            (self.salt, self.code) = Default::default();
        }
        self.retired.extend_from_slice(sheets);
        self.retired.sort();
        self.retired.dedup();
    }

    /// Takes in another machine's sheet. A code that either has seen spent is spent. Of two sheets
    /// that know nothing of each other, this one stays unless the other `is_preferred`.
    pub fn merge(&mut self, other: &Self, is_preferred: bool) {
        let is_successor =
            is_preferred || !self.were_issued() || other.retired.contains(&self.salt);
        if self.salt == other.salt {
            for (own, theirs) in self.code.iter_mut().zip(&other.code) {
                own.uses_left = own.uses_left.min(theirs.uses_left);
            }
        } else if is_successor && other.were_issued() && !self.retired.contains(&other.salt) {
            let before = std::mem::replace(self, other.clone()).sheets();
            self.retire(&before);
        }
    }

    /// The proof must not leave the crate before the change is on disk.
    pub(crate) fn spend(&mut self, typed: &str) -> Option<Spent> {
        let given = hash(&self.salt, typed);
        let is_same = |code: &Code| bool::from(code.sha256.as_bytes().ct_eq(given.as_bytes()));
        let mut unused = self.code.iter_mut().filter(|code| code.uses_left == 1);
        unused.find(|code| is_same(code))?.uses_left = 0;
        Some(Spent { left: self.left() })
    }
}

impl Spent {
    pub fn are_few_left(&self) -> bool {
        self.left <= FEW
    }

    pub fn left(&self) -> usize {
        self.left
    }
}

/// Case, spaces, dashes and the usual misreadings make no difference.
fn hash(salt: &str, code: &str) -> String {
    let letters = code.chars().filter(|letter| letter.is_alphanumeric());
    let read = letters.map(|letter| match letter.to_ascii_lowercase() {
        'o' => '0',
        'i' | 'l' => '1',
        other => other,
    });
    let code = Zeroizing::new(read.collect::<String>());
    hex::encode(
        Sha256::new()
            .chain_update(salt)
            .chain_update(&*code)
            .finalize(),
    )
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn a_code_works_once_however_it_is_typed() {
        let (mut codes, shown) = Codes::issue(&mut StdRng::seed_from_u64(1));
        for (spent, code) in shown.iter().enumerate() {
            let typed = code.replace('-', " ").replace('0', "o").replace('1', "l");
            let left = codes.spend(&typed.to_uppercase()).unwrap().left();
            assert_eq!(left, ISSUED - 1 - spent);
            assert!(codes.spend(code).is_none());
        }
    }

    #[test]
    fn no_merge_in_any_order_lets_a_code_work_twice() {
        let issue = |seed| Codes::issue(&mut StdRng::seed_from_u64(seed));
        let ((first, old), (mut second, new), (stray, _)) = (issue(1), issue(2), issue(3));
        second.retire(&first.sheets());
        let mut here = Codes::default();
        here.merge(&first, false);
        assert!(here.spend(&old[0]).is_some());
        here.merge(&first, true);
        here.merge(&stray, false);
        assert!(here.spend(&old[0]).is_none() && here.left() == 7);

        let mut there = second.clone();
        there.spend(&new[0]).unwrap();
        for (sheet, is_preferred) in [(&second, false), (&there, false), (&first, true)] {
            here.merge(sheet, is_preferred);
        }
        assert!(here.spend(&old[1]).is_none() && here.spend(&new[0]).is_none());
        assert!(here.spend(&new[1]).is_some());

        here.merge(&stray, true);
        here.merge(&second, true);
        assert!(here.spend(&new[1]).is_none());
    }

    #[test]
    fn nothing_else_works() {
        let (mut codes, shown) = Codes::issue(&mut StdRng::seed_from_u64(2));
        let (salt, hash) = (codes.salt.clone(), codes.code[0].sha256.clone());
        for typed in ["", "-", &shown[0][1..], &salt, &hash] {
            assert!(codes.spend(typed).is_none());
        }
    }

    #[test]
    fn the_file_holds_no_code_and_spending_changes_one_byte() {
        let (mut codes, shown) = Codes::issue(&mut StdRng::seed_from_u64(3));
        let before = toml::to_string(&codes).unwrap();
        assert!(shown.iter().all(|code| !before.contains(code.as_str())));
        codes.spend(&shown[4]).unwrap();
        let after = toml::to_string(&codes).unwrap();
        assert_eq!(before.len(), after.len());
        let changed = before.bytes().zip(after.bytes()).filter(|(a, b)| a != b);
        assert_eq!(changed.count(), 1);
    }
}
