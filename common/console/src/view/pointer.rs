//! The pointer: a dot on a small screen, and a cross that grows with a large one.

use mousedyn_model::movement::Point;

use super::canvas::{Blocks, Canvas};
use super::cell::{Colour, Style};
use super::grid::Grid;
use super::rect::Rect;

/// The pointer is light, but dark where it lies on one of the `targets`.
pub fn render(at: Point, targets: &[Rect], grid: Grid, canvas: &mut Canvas) {
    let is_dark = |x, y: u16| targets.iter().any(|one| one.contains(x, y / 2));
    let (x, y) = grid.dot(at);
    // From the middle to the end of an arm, and to its side, in columns and in half rows.
    let (long, short) = match (grid.scale(), canvas.blocks) {
        (1, Blocks::Whole) => {
            let style = match is_dark(x, y) {
                true => Style::BOLD,
                false => Style::PLAIN.reversed(),
            };
            return canvas.fill(Rect::new(x, y / 2, 1, 1), '+', style);
        }
        (_, Blocks::Halves) if grid.target().height <= 2 => ((0, 0), (0, 0)),
        (scale, Blocks::Halves) => ((scale, scale), (scale / 4, scale / 4)),
        (scale, Blocks::Whole) => ((scale, scale / 2 * 2), (scale / 4, scale / 8 * 2)),
    };
    for (across, down) in [(long.0, short.1), (short.0, long.1)] {
        for x in x.saturating_sub(across)..=x + across {
            for y in y.saturating_sub(down)..=y + down {
                let colour = match is_dark(x, y) {
                    true => Colour::Black,
                    false => Colour::Gray,
                };
                canvas.dot(x, y, colour);
            }
        }
    }
}
