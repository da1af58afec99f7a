//! A screen of cells, on which dots can be drawn too. A dot is half a cell, and so about square.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};

/// The finest block that the font has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocks {
    /// `▀` and `▄`, as the kernel's fonts and terminal windows have.
    Halves,
    /// A dot fills its cell.
    Whole,
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub blocks: Blocks,
}

impl Canvas<'_> {
    pub fn fill(&mut self, area: Rect, symbol: &str, style: Style) {
        for position in area.intersection(self.buffer.area).positions() {
            self.buffer[position].reset();
            self.buffer[position].set_symbol(symbol).set_style(style);
        }
    }

    /// `y` counts half rows.
    pub fn dot(&mut self, x: u16, y: u16, colour: Color) {
        let Some(cell) = self.buffer.cell_mut((x, y / 2)) else {
            return;
        };
        let mut halves = halves(cell);
        match self.blocks {
            Blocks::Halves => halves[usize::from(y % 2)] = colour,
            Blocks::Whole => halves = [colour; 2],
        }
        // The light half is the foreground, so that it shows without colours too.
        let [upper, lower] = halves;
        let (symbol, style) = match (upper == lower, is_dark(upper)) {
            (true, true) => (" ", Style::new().bg(upper)),
            (true, false) => (" ", Style::new().fg(upper).reversed()),
            (false, true) => ("▄", Style::new().fg(lower).bg(upper)),
            (false, false) => ("▀", Style::new().fg(upper).bg(lower)),
        };
        cell.reset();
        cell.set_symbol(symbol).set_style(style);
    }

    /// The colour at a dot, or behind the letter that is there.
    pub fn colour(&self, x: u16, y: u16) -> Color {
        let cell = self.buffer.cell((x, y / 2));
        cell.map_or(Color::Black, |cell| halves(cell)[usize::from(y % 2)])
    }
}

fn is_dark(colour: Color) -> bool {
    matches!(colour, Color::Black | Color::Blue)
}

fn halves(cell: &Cell) -> [Color; 2] {
    let behind = match cell.bg {
        Color::Reset => Color::Black,
        colour => colour,
    };
    match cell.symbol() {
        "▀" => [cell.fg, behind],
        "▄" => [behind, cell.fg],
        "█" => [cell.fg; 2],
        _ if cell.modifier.contains(Modifier::REVERSED) => [cell.fg; 2],
        _ => [behind; 2],
    }
}
