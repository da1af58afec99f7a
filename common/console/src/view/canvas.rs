//! A screen of cells, on which dots can be drawn too. A dot is half a cell, and so about square.

use super::cell::{Cell, Colour, Style};
use super::rect::Rect;

/// The finest block that the font has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocks {
    /// `▀` and `▄`, as the kernel's fonts and terminal windows have.
    Halves,
    /// A dot fills its cell.
    Whole,
}

/// Whatever is drawn past its edges is left out.
#[derive(Debug, PartialEq)]
pub struct Canvas {
    pub rows: Vec<Vec<Cell>>,
    pub(super) blocks: Blocks,
}

impl Canvas {
    pub(crate) fn new((columns, rows): (u16, u16), blocks: Blocks) -> Self {
        let rows = vec![vec![Style::PLAIN.cell(' '); columns.into()]; rows.into()];
        Self { rows, blocks }
    }

    pub(super) fn fill(&mut self, area: Rect, letter: char, style: Style) {
        let cell = style.cell(letter);
        for row in self
            .rows
            .iter_mut()
            .take(area.bottom().into())
            .skip(area.y.into())
        {
            let cells = row.iter_mut().take(area.right().into()).skip(area.x.into());
            cells.for_each(|old| *old = cell);
        }
    }

    /// Writes into the first row of `area`. Only reversed letters bring their own background.
    pub(super) fn write(&mut self, line: &[Cell], area: Rect) {
        let mut x = area.x;
        for mut new in line.iter().copied() {
            let end = x.saturating_add(new.columns());
            let Some(old) = self
                .cell(x, area.y)
                .filter(|_| area.contains(end - 1, area.y))
            else {
                return;
            };
            if !new.style.is_reversed {
                new.style.back = old.style.back;
            }
            (*old, x) = (new, end);
        }
    }

    /// `y` counts half rows.
    pub(super) fn dot(&mut self, x: u16, y: u16, colour: Colour) {
        let blocks = self.blocks;
        let Some(cell) = self.cell(x, y / 2) else {
            return;
        };
        let mut halves = halves(cell);
        match blocks {
            Blocks::Halves => halves[usize::from(y % 2)] = colour,
            Blocks::Whole => halves = [colour; 2],
        }
        // The light half is the foreground, so that it shows without colours too.
        let [upper, lower] = halves;
        let is_dark = matches!(upper, Colour::Black | Colour::Blue);
        *cell = match (upper == lower, is_dark) {
            (true, true) => Colour::Gray.on(upper).cell(' '),
            (true, false) => upper.style().reversed().cell(' '),
            (false, true) => lower.on(upper).cell('▄'),
            (false, false) => upper.on(lower).cell('▀'),
        };
    }

    /// The colour at a dot, or behind the letter that is there.
    pub(super) fn colour(&mut self, x: u16, y: u16) -> Colour {
        let cell = self.cell(x, y / 2);
        cell.map_or(Colour::Black, |cell| halves(cell)[usize::from(y % 2)])
    }

    fn cell(&mut self, x: u16, y: u16) -> Option<&mut Cell> {
        self.rows.get_mut(usize::from(y))?.get_mut(usize::from(x))
    }
}

fn halves(&Cell { letter, style }: &Cell) -> [Colour; 2] {
    match letter {
        '▀' => [style.front, style.back],
        '▄' => [style.back, style.front],
        _ if letter == '█' || style.is_reversed => [style.front; 2],
        _ => [style.back; 2],
    }
}
