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
    let (across, down) = match (grid.scale(), canvas.blocks) {
        (1, Blocks::Whole) => {
            let style = match is_dark(x, y) {
                true => Style::new().bold(),
                false => Style::new().reversed(),
            };
            return canvas.fill(Rect::new(x, y / 2, 1, 1), "+", style);
        }
        (1, Blocks::Halves) => (0, 0),
        (scale, Blocks::Halves) => (scale, scale),
        (scale, Blocks::Whole) => (scale, scale / 2 * 2),
    };
    let across = (x.saturating_sub(across)..=x + across).map(|x| (x, y));
    let down = (y.saturating_sub(down)..=y + down).map(|y| (x, y));
    for (x, y) in across.chain(down) {
        let colour = match is_dark(x, y) {
            true => Color::Black,
            false => Color::Gray,
        };
        canvas.dot(x, y, colour);
    }
}
