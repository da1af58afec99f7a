//! What a target looks like.

use mousedyn_model::movement::Click;
use mousedyn_model::task::Target;

use super::canvas::Canvas;
use super::cell::{Colour, Style};
use super::pen::Pen;
use super::rect::Rect;

/// The three targets differ in label as well as in colour, and without colours in their fill.
#[derive(Clone, Copy)]
pub struct Look {
    fill: char,
    label: &'static str,
    pub colour: Colour,
    pub words: &'static str,
}

impl Look {
    pub const START: Self = Self {
        fill: '░',
        label: "go",
        colour: Colour::Cyan,
        words: "Click to start",
    };
    pub const SINGLE: Self = Self {
        fill: '█',
        label: "1x",
        colour: Colour::Green,
        words: "Click once",
    };
    pub const DOUBLE: Self = Self {
        fill: '▒',
        label: "2x",
        colour: Colour::Yellow,
        words: "Double-click",
    };
    pub const FINISH: Self = Self {
        label: "OK",
        ..Self::SINGLE
    };

    pub fn digit(digit: u8) -> Self {
        let digit = usize::from(digit);
        Self {
            label: &"0123456789"[digit..=digit],
            colour: Colour::Gray,
            ..Self::SINGLE
        }
    }

    pub fn of(target: Target) -> Self {
        match (target.is_start, target.click) {
            (true, _) => Self::START,
            (false, Click::Single) => Self::SINGLE,
            (false, Click::Double) => Self::DOUBLE,
        }
    }

    pub fn render(self, square: Rect, is_hit: bool, canvas: &mut Canvas) {
        let colour = if is_hit { Colour::Gray } else { self.colour };
        // Behind a pattern, black would dim the colour.
        canvas.fill(square, self.fill, colour.on(colour));
        let mut pens = [Pen::BROAD, Pen::fine(canvas.blocks)].into_iter();
        if !pens.any(|pen| self.large_label(pen, square, is_hit, canvas).is_some()) {
            Pen::Plain.centre(&colour.style().reversed().line(self.label), square, canvas);
        }
    }

    /// `None` where it does not fit.
    fn large_label(self, pen: Pen, square: Rect, is_hit: bool, canvas: &mut Canvas) -> Option<()> {
        let Pen::Large { down, .. } = pen else {
            return None;
        };
        // So small, a lower-case g looks like a 9.
        let label = self.label.replace("go", "GO");
        // All labels have one size, which is that at which the widest fits.
        square
            .width
            .checked_sub(pen.width(&Style::PLAIN.line("GO")) + 2)?;
        let beside = (square.width - pen.width(&Style::PLAIN.line(&label))) / 2;
        // Every label is five dots high.
        let above = (2 * square.height).checked_sub(5 * down)? / 2 / down * down;
        let ink = match (above, is_hit) {
            // Two letters from edge to edge would hide the target's colour.
            (0, _) if label.len() > 1 => return None,
            // Black would cut notches into the square.
            (0, _) => Colour::Blue,
            // The black pointer must stand out from it.
            (_, true) => self.colour,
            (_, false) => Colour::Black,
        };
        let (left, top) = (square.x + beside, 2 * square.y + above);
        pen.draw(&ink.style().line(&label), left, top, canvas);
        Some(())
    }
}
