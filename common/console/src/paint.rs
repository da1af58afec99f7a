//! Turns views into bytes for a terminal, sending only the cells that changed.
//!
//! ratatui's own `Terminal` is not used: it reaches crossterm, which writes to standard output.

use std::fmt::Write;

use mousedyn_flow::seat::Error;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use crate::view::{SMALLEST, View};

/// Seconds between frames.
pub const FRAME: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    Colours,
    Monochrome,
}

pub struct Painter {
    palette: Palette,
    shown: Buffer,
    spare: Buffer,
}

impl Painter {
    pub fn new(palette: Palette) -> Self {
        Self {
            palette,
            shown: Buffer::default(),
            spare: Buffer::default(),
        }
    }

    pub fn paint(&mut self, view: &View<'_>, (columns, rows): (u16, u16)) -> Result<String, Error> {
        if columns < SMALLEST.0 || rows < SMALLEST.1 {
            return Err(Error::TooSmall { columns, rows });
        }
        let mut bytes = String::new();
        // Anyone who owns a terminal can claim any size for it.
        let area = Rect::new(0, 0, columns.min(1000), rows.min(300));
        if self.shown.area != area {
            self.shown = Buffer::empty(area);
            self.spare = Buffer::empty(area);
            bytes.push_str("\x1b[0m\x1b[H\x1b[J");
        }
        self.spare.reset();
        view.render(&mut self.spare);
        let (mut cursor, mut style) = (None, String::new());
        for (x, y, cell) in self.shown.diff_iter(&self.spare) {
            if cursor != Some((x, y)) {
                let _ = write!(bytes, "\x1b[{};{}H", y + 1, x + 1);
            }
            let wanted = self.style(cell);
            if wanted != style {
                bytes.push_str(&wanted);
                style = wanted;
            }
            bytes.push_str(cell.symbol());
            // The terminal may differ from us on how wide other characters are.
            cursor = cell.symbol().is_ascii().then_some((x + 1, y));
        }
        std::mem::swap(&mut self.shown, &mut self.spare);
        Ok(bytes)
    }

    fn style(&self, cell: &Cell) -> String {
        let mut style = String::from("\x1b[0");
        for (modifier, code) in [(Modifier::BOLD, ";1"), (Modifier::REVERSED, ";7")] {
            if cell.modifier.contains(modifier) {
                style.push_str(code);
            }
        }
        for (colour, layer) in [(cell.fg, 3), (cell.bg, 4)] {
            if let (Palette::Colours, Some(number)) = (self.palette, number(colour)) {
                let _ = write!(style, ";{layer}{number}");
            }
        }
        style + "m"
    }
}

/// The eight colours that every console has.
fn number(colour: Color) -> Option<usize> {
    use Color::{Black, Blue, Cyan, Gray, Green, Magenta, Red, Yellow};
    let basic = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, Gray];
    basic.iter().position(|basic| *basic == colour)
}
