//! Writes words in the font's own letters, or in large ones that are made of dots.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::canvas::{Blocks, Canvas};
use super::cell::{Cell, Line};
use super::rect::Rect;

/// A letter's rows of dots. The last is below the line.
const TALL: u16 = 6;

/// In the file, a line of characters stands above their shapes.
static SHAPES: LazyLock<BTreeMap<char, Vec<&str>>> = LazyLock::new(|| {
    let mut shapes = BTreeMap::from([(' ', vec![".."; TALL.into()])]);
    for block in include_str!("letters.txt").split("\n\n") {
        let mut rows = block.lines().map(str::split_whitespace);
        let names: Vec<_> = rows.next().into_iter().flatten().collect();
        for (name, dots) in rows.flat_map(|row| names.iter().zip(row)) {
            let letter = name.chars().next().unwrap_or(' ');
            shapes.entry(letter).or_default().push(dots);
        }
    }
    shapes
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    Plain,
    /// Each dot of a letter takes this many columns, and half rows.
    Large {
        across: u16,
        down: u16,
    },
}

impl Pen {
    pub const BROAD: Self = Self::Large { across: 2, down: 2 };

    /// The smallest of the large letters.
    pub fn fine(blocks: Blocks) -> Self {
        let down = match blocks {
            Blocks::Halves => 1,
            Blocks::Whole => 2,
        };
        Self::Large { across: 1, down }
    }

    /// Rows from one line to the next.
    pub const fn height(self) -> u16 {
        match self {
            Self::Plain => 1,
            Self::Large { down, .. } => 1 + TALL * down / 2,
        }
    }

    /// About how many letters of ordinary text go into these columns.
    pub fn letters(self, columns: u16) -> usize {
        usize::from(match self {
            Self::Plain => columns,
            Self::Large { across, .. } => columns / (5 * across),
        })
    }

    pub fn width(self, line: &[Cell]) -> u16 {
        let columns = match self.able(line) {
            Self::Plain => line.iter().map(|cell| usize::from(cell.columns())).sum(),
            Self::Large { across, .. } => {
                let dots = line.iter().map(|cell| SHAPES[&cell.letter][0].len() + 1);
                dots.sum::<usize>().saturating_sub(1) * usize::from(across)
            }
        };
        columns.try_into().unwrap_or(u16::MAX)
    }

    pub fn left(self, line: &[Cell], area: Rect, canvas: &mut Canvas) {
        let place = area.centre(area.width, self.able(line).height());
        if self.able(line) == Self::Plain || place.width.min(place.height) == 0 {
            return canvas.write(line, place);
        }
        self.draw(line, place.x, 2 * (place.y + 1), canvas);
        // The same words stand unseen in the row above, for braille displays and speech.
        let unseen = canvas.colour(place.x, 2 * place.y).style();
        let words = Line::from_iter(line.iter().map(|cell| unseen.cell(cell.letter)));
        canvas.write(&words, place);
    }

    pub fn centre(self, line: &[Cell], area: Rect, canvas: &mut Canvas) {
        self.left(line, area.centre(self.width(line), area.height), canvas);
    }

    pub fn right(self, line: &[Cell], area: Rect, canvas: &mut Canvas) {
        let width = self.width(line).min(area.width);
        let x = area.right() - width;
        self.left(line, Rect { x, width, ..area }, canvas);
    }

    /// Large letters alone. `top` counts half rows.
    pub fn draw(self, line: &[Cell], mut left: u16, top: u16, canvas: &mut Canvas) {
        let Self::Large { across, down } = self.able(line) else {
            return;
        };
        for Cell { letter, style } in line {
            let shape = &SHAPES[letter];
            let width = (shape[0].len() as u16 + 1) * across;
            // Reversed, these letters would run into the black around them.
            let is_underlined = style.is_reversed;
            for (x, y) in (0..width).flat_map(|x| (0..=TALL * down).map(move |y| (x, y))) {
                let is_inked =
                    |row: &&str| row.as_bytes().get(usize::from(x / across)) == Some(&b'#');
                if shape
                    .get(usize::from(y / down))
                    .map_or(is_underlined, is_inked)
                {
                    canvas.dot(left.saturating_add(x), top + y, style.front);
                }
            }
            left = left.saturating_add(width);
        }
    }

    /// A name in another script is left to the font.
    fn able(self, line: &[Cell]) -> Self {
        let is_known = |cell: &Cell| SHAPES.contains_key(&cell.letter);
        match self != Self::Plain && line.iter().all(is_known) {
            true => self,
            false => Self::Plain,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_of_ascii_has_whole_shapes_and_none_in_a_recovery_code_has_a_twin() {
        let mut seen = BTreeMap::new();
        for letter in (' '..='~').chain(['■', '•']) {
            let shape = &SHAPES[&letter];
            assert_eq!(shape.len(), usize::from(TALL), "{letter}");
            assert!(shape.iter().all(|row| row.len() == shape[0].len()));
            let twin = seen.insert(shape, letter);
            assert!(twin.is_none() || "O|".contains(letter), "{letter}");
        }
    }
}
