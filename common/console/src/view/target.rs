//! What a target looks like.

use mousedyn_model::movement::Click;
use mousedyn_model::task::Target;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Line;

use super::canvas::Canvas;
use super::pen::Pen;

/// The three targets differ in label as well as in colour, and without colours in their fill.
#[derive(Clone, Copy)]
pub struct Look {
    fill: &'static str,
    label: &'static str,
    pub colour: Color,
    pub words: &'static str,
}

impl Look {
    pub const START: Self = Self {
        fill: "░",
        label: "go",
        colour: Color::Cyan,
        words: "Click to start",
    };
    pub const SINGLE: Self = Self {
        fill: "█",
        label: "1x",
        colour: Color::Green,
        words: "Click once",
    };
    pub const DOUBLE: Self = Self {
        fill: "▒",
        label: "2x",
        colour: Color::Yellow,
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
            colour: Color::Gray,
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

    pub fn render(self, square: Rect, is_hit: bool, canvas: &mut Canvas<'_>) {
        // Under the pointer the label turns blue, so that the black pointer stands out from it.
        let (colour, ink) = match is_hit {
            true => (Color::Gray, Color::Blue),
            false => (self.colour, Color::Black),
        };
        // Behind a pattern, black would dim the colour.
        canvas.fill(square, self.fill, Style::new().fg(colour).bg(colour));
        let label = Line::styled(self.label, ink);
        // Capitals are five dots high.
        let corner = |pen: Pen| {
            let Pen::Large { down, .. } = pen else {
                return None;
            };
            let spare = (
                square.width.checked_sub(pen.width(&label))?,
                (2 * square.height).checked_sub(5 * down)?,
            );
            let top = 2 * square.y + spare.1 / 2 / down * down;
            (spare.0 >= 1 && spare.1 >= 2 * down).then_some((pen, square.x + spare.0 / 2, top))
        };
        let pens = [Pen::BROAD, Pen::fine(canvas.blocks)];
        match pens.into_iter().find_map(corner) {
            Some((pen, left, top)) => pen.draw(&label, left, top, canvas),
            None => {
                let style = Style::new().fg(colour).bg(Color::Black).reversed();
                Pen::Plain.centre(&Line::styled(self.label, style), square, canvas);
            }
        }
    }
}
