//! Turns views into bytes for a terminal, sending only the cells that changed.
//!
//! ratatui's own `Terminal` is not used: it reaches crossterm, which writes to standard output.

use std::fmt::Write;

use mousedyn_flow::seat::Error;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use crate::view::{Blocks, View, fits};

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

    /// Makes the next frame start from an empty screen.
    pub fn forget(&mut self) {
        self.shown.resize(Rect::ZERO);
    }

    /// Makes the next frame write every cell, without the flicker of emptying the screen first.
    pub(crate) fn doubt(&mut self) {
        self.shown.set_style(self.shown.area, Modifier::HIDDEN);
    }

    /// What the screen should hold.
    pub(crate) fn shown(&self) -> &Buffer {
        &self.shown
    }

    pub fn paint(
        &mut self,
        view: &View<'_>,
        (columns, rows): (u16, u16),
        blocks: Blocks,
    ) -> Result<String, Error> {
        fits((columns, rows))?;
        let mut bytes = String::new();
        // Anyone who owns a terminal can claim any size for it.
        let area = Rect::new(0, 0, columns.min(1000), rows.min(300));
        if self.shown.area != area {
            self.shown = Buffer::empty(area);
            self.spare = Buffer::empty(area);
            bytes = self.style(&Cell::EMPTY) + "\x1b[H\x1b[J";
        }
        self.spare.reset();
        view.render(&mut self.spare, blocks);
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
            let is_narrow = cell.symbol().is_ascii() || "█▀▄▒░─".contains(cell.symbol());
            cursor = is_narrow.then_some((x + 1, y));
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
        // The terminal's own default colours could be those of a target.
        if self.palette == Palette::Colours {
            let (front, back) = (number(cell.fg).unwrap_or(7), number(cell.bg).unwrap_or(0));
            let _ = write!(style, ";3{front};4{back}");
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
