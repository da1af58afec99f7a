//! The pointer: a dot on a small screen, and a cross that grows with a large one.

use mousedyn_model::movement::Point;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::canvas::{Blocks, Canvas};
use super::grid::Grid;

/// It is light, but dark where it lies on one of the `targets`.
pub fn render(at: Point, targets: &[Rect], grid: Grid, canvas: &mut Canvas<'_>) {
    let is_dark = |x, y: u16| targets.iter().any(|one| one.contains((x, y / 2).into()));
    let (x, y) = grid.dot(at);
    // From the middle to the end of an arm, and to its side, in columns and in half rows.
    let (long, short) = match (grid.scale(), canvas.blocks) {
        (1, Blocks::Whole) => {
            let style = match is_dark(x, y) {
                true => Style::new().bold(),
                false => Style::new().reversed(),
            };
            return canvas.fill(Rect::new(x, y / 2, 1, 1), "+", style);
        }
        (_, Blocks::Halves) if grid.target().height <= 2 => ((0, 0), (0, 0)),
        (scale, Blocks::Halves) => ((scale, scale), (scale / 4, scale / 4)),
        (scale, Blocks::Whole) => ((scale, scale / 2 * 2), (scale / 4, scale / 8 * 2)),
    };
    for (across, down) in [(long.0, short.1), (short.0, long.1)] {
        for x in x.saturating_sub(across)..=x + across {
            for y in y.saturating_sub(down)..=y + down {
                let colour = match is_dark(x, y) {
                    true => Color::Black,
                    false => Color::Gray,
                };
                canvas.dot(x, y, colour);
            }
        }
    }
}
