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
        let colour = if is_hit { Color::Gray } else { self.colour };
        // Behind a pattern, black would dim the colour.
        canvas.fill(square, self.fill, Style::new().fg(colour).bg(colour));
        let mut pens = [Pen::BROAD, Pen::fine(canvas.blocks)].into_iter();
        if !pens.any(|pen| self.large_label(pen, square, is_hit, canvas).is_some()) {
            let style = Style::new().fg(colour).bg(Color::Black).reversed();
            Pen::Plain.centre(&Line::styled(self.label, style), square, canvas);
        }
    }

    /// `None` where it does not fit.
    fn large_label(
        self,
        pen: Pen,
        square: Rect,
        is_hit: bool,
        canvas: &mut Canvas<'_>,
    ) -> Option<()> {
        let Pen::Large { down, .. } = pen else {
            return None;
        };
        // So small, a lower-case g looks like a 9.
        let label = self.label.replace("go", "GO");
        // All labels have one size, which is that at which the widest fits.
        square.width.checked_sub(pen.width(&"GO".into()) + 2)?;
        let beside = (square.width - pen.width(&label.as_str().into())) / 2;
        // Every label is five dots high.
        let above = (2 * square.height).checked_sub(5 * down)? / 2 / down * down;
        let ink = match (above, is_hit) {
            // Two letters from edge to edge would hide the target's colour.
            (0, _) if label.len() > 1 => return None,
            // Black would cut notches into the square.
            (0, _) => Color::Blue,
            // The black pointer must stand out from it.
            (_, true) => self.colour,
            (_, false) => Color::Black,
        };
        let (left, top) = (square.x + beside, 2 * square.y + above);
        pen.draw(&Line::styled(label, ink), left, top, canvas);
        Some(())
    }
}
