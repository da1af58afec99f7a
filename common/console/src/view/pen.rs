//! Writes words in the font's own letters, or in large ones that are made of dots.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Line;

use super::canvas::{Blocks, Canvas};
use super::layout::centred;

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

    pub fn width(self, line: &Line<'_>) -> u16 {
        let columns = match self.able(line) {
            Self::Plain => line.width(),
            Self::Large { across, .. } => {
                let dots = letters(line).map(|(letter, _)| SHAPES[&letter][0].len() + 1);
                dots.sum::<usize>().saturating_sub(1) * usize::from(across)
            }
        };
        columns.try_into().unwrap_or(u16::MAX)
    }

    pub fn left(self, line: &Line<'_>, area: Rect, canvas: &mut Canvas<'_>) {
        let place = centred(area, area.width, self.able(line).height());
        let place = place.intersection(canvas.buffer.area);
        if place.is_empty() {
            return;
        }
        let mut plain = line.clone();
        if self.able(line) != Self::Plain {
            self.draw(line, place.x, 2 * (place.y + 1), canvas);
            // The same words stand unseen in the row above, for braille displays and speech.
            let unseen = canvas.colour(place.x, 2 * place.y);
            plain = Line::styled(line.to_string(), unseen);
        }
        (canvas.buffer).set_line(place.x, place.y, &plain, place.width);
    }

    pub fn centre(self, line: &Line<'_>, area: Rect, canvas: &mut Canvas<'_>) {
        self.left(line, centred(area, self.width(line), area.height), canvas);
    }

    pub fn right(self, line: &Line<'_>, area: Rect, canvas: &mut Canvas<'_>) {
        let width = self.width(line).min(area.width);
        let x = area.right() - width;
        self.left(line, Rect { x, width, ..area }, canvas);
    }

    /// Large letters alone. `top` counts half rows.
    pub fn draw(self, line: &Line<'_>, mut left: u16, top: u16, canvas: &mut Canvas<'_>) {
        let Self::Large { across, down } = self.able(line) else {
            return;
        };
        for (letter, style) in letters(line) {
            let shape = &SHAPES[&letter];
            let width = (shape[0].len() as u16 + 1) * across;
            // Reversed, these letters would run into the black around them.
            let is_underlined = style.add_modifier.contains(Modifier::REVERSED);
            for (x, y) in (0..width).flat_map(|x| (0..=TALL * down).map(move |y| (x, y))) {
                let is_inked =
                    |row: &&str| row.as_bytes().get(usize::from(x / across)) == Some(&b'#');
                if shape
                    .get(usize::from(y / down))
                    .map_or(is_underlined, is_inked)
                {
                    let colour = style.fg.unwrap_or(Color::Gray);
                    canvas.dot(left.saturating_add(x), top + y, colour);
                }
            }
            left = left.saturating_add(width);
        }
    }

    /// A name in another script is left to the font.
    fn able(self, line: &Line<'_>) -> Self {
        let is_known = |(letter, _)| SHAPES.contains_key(&letter);
        match self != Self::Plain && letters(line).all(is_known) {
            true => self,
            false => Self::Plain,
        }
    }
}

fn letters<'a>(line: &'a Line<'_>) -> impl Iterator<Item = (char, Style)> + 'a {
    line.spans.iter().flat_map(|span| {
        let style = line.style.patch(span.style);
        span.content.chars().map(move |letter| (letter, style))
    })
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
