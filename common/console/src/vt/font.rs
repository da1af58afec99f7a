//! Which characters a console's font has, and where.

use std::collections::HashMap;
use std::os::fd::BorrowedFd;

use super::ioctl;
use crate::view::Blocks;

#[derive(Default)]
pub struct Font(HashMap<u16, u16>);

impl Font {
    /// A font whose table cannot be read is taken to have no half blocks.
    pub(super) fn of(vt: BorrowedFd<'_>) -> Self {
        let pairs = ioctl::glyphs(vt).unwrap_or_default();
        Self(pairs.into_iter().map(Into::into).collect())
    }

    pub fn blocks(&self) -> Blocks {
        let glyphs = ['▀', '▄', '█'].map(|letter| self.glyph(letter));
        // Some tables send the half blocks to a glyph that is only somewhat like them.
        match glyphs {
            [Some(upper), Some(lower), full]
                if upper != lower && ![Some(upper), Some(lower)].contains(&full) =>
            {
                Blocks::Halves
            }
            _ => Blocks::Whole,
        }
    }

    pub(super) fn glyph(&self, letter: char) -> Option<u16> {
        self.0.get(&letter.try_into().ok()?).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_blocks_count_only_with_glyphs_of_their_own() {
        let blocks = |glyphs: &[u16]| {
            let pairs = "█▀▄".encode_utf16().zip(glyphs.iter().copied());
            Font(pairs.collect()).blocks()
        };
        assert_eq!(blocks(&[219, 223, 220]), Blocks::Halves);
        for glyphs in [&[219][..], &[219, 223], &[219, 219, 220], &[219, 4, 4]] {
            assert_eq!(blocks(glyphs), Blocks::Whole);
        }
    }
}
