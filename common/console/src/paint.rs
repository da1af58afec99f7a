//! Turns views into bytes for a terminal, sending only the cells that changed.

use std::fmt::Write;

use mousedyn_flow::seat::Error;

use crate::view::{Blocks, Canvas, Cell, Style, View, fits};

/// Seconds between frames.
pub const FRAME: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    Colours,
    Monochrome,
}

pub struct Painter {
    palette: Palette,
    size: (u16, u16),
    /// What the screen should hold, by rows. A cell that is not here is written in the next frame.
    pub(crate) shown: Vec<Vec<Cell>>,
}

impl Painter {
    pub fn new(palette: Palette) -> Self {
        Self {
            palette,
            size: (0, 0),
            shown: Vec::new(),
        }
    }

    /// Makes the next frame start from an empty screen.
    pub fn forget(&mut self) {
        *self = Self::new(self.palette);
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
        let size = (columns.min(1000), rows.min(300));
        if self.size != size {
            (self.size, self.shown) = (size, Canvas::new(size, blocks).rows);
            bytes = self.style(Style::PLAIN) + "\x1b[H\x1b[J";
        }
        let rows = view.render(size, blocks).rows;
        let (mut cursor, mut style) = (None, None);
        for (y, row) in rows.iter().enumerate() {
            for (x, cell) in changes(self.shown.get(y).map_or(&[], Vec::as_slice), row) {
                if cursor != Some((x, y)) {
                    let _ = write!(bytes, "\x1b[{};{}H", y + 1, x + 1);
                }
                if style.replace(cell.style) != Some(cell.style) {
                    bytes += &self.style(cell.style);
                }
                bytes.push(cell.letter);
                // The terminal may differ from us on how wide other characters are.
                let is_narrow = cell.letter.is_ascii() || "█▀▄▒░─".contains(cell.letter);
                cursor = is_narrow.then_some((x + 1, y));
            }
        }
        self.shown = rows;
        Ok(bytes)
    }

    fn style(&self, style: Style) -> String {
        let bold = if style.is_bold { ";1" } else { "" };
        let reversed = if style.is_reversed { ";7" } else { "" };
        // The terminal's own default colours could be those of a target.
        let colours = match self.palette {
            Palette::Colours => format!(";3{};4{}", style.front as u8, style.back as u8),
            Palette::Monochrome => String::new(),
        };
        format!("\x1b[0{bold}{reversed}{colours}m")
    }
}

/// The cells of a row that must be written, with their columns.
fn changes<'a>(old: &'a [Cell], new: &'a [Cell]) -> impl Iterator<Item = (usize, &'a Cell)> {
    let is_covered =
        |row: &[Cell], x: usize| x > 0 && row.get(x - 1).is_some_and(|c| c.columns() > 1);
    let is_stale = move |x| old.get(x) != new.get(x) || is_covered(old, x);
    (new.iter().enumerate()).filter(move |&(x, _)| is_stale(x) && !is_covered(new, x))
}
