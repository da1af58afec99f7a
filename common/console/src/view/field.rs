//! The task: one target and the pointer.

use mousedyn_model::movement::Point;
use mousedyn_model::run::Slip;
use mousedyn_model::task::Target;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use super::grid::Grid;
use super::layout::{Gauge, bright};
use super::pen::Pen;
use super::pointer;
use super::target::Look;

#[derive(Clone, Debug)]
pub struct Field {
    pub target: Result<Target, Slip>,
    pub pointer: Point,
    pub gauge: Gauge,
    /// What to do, if the person seems stuck.
    pub hint: Option<&'static str>,
}

impl Field {
    pub(super) fn render(&self, grid: Grid, canvas: &mut Canvas<'_>) {
        let mut squares = Vec::new();
        match self.target {
            Ok(target) => {
                let square = grid.square(target.centre);
                Look::of(target).render(square, target.contains(self.pointer), canvas);
                squares.push(square);
                if let Some(hint) = self.hint {
                    self.beside_pointer(hint, Pen::Plain, grid, canvas);
                }
            }
            Err(slip) => {
                let pen = grid.heading_pen(canvas.blocks);
                self.beside_pointer(&slip.to_string(), pen, grid, canvas);
            }
        }
        pointer::render(self.pointer, &squares, grid, canvas);
    }

    /// What is wanted, in words.
    pub(super) fn sign(&self) -> Span<'static> {
        self.target.map(Look::of).map_or_else(
            |_| "Once more".into(),
            |look| Span::styled(look.words, bright(look.colour)),
        )
    }

    /// That is where the eyes are.
    fn beside_pointer(&self, words: &str, pen: Pen, grid: Grid, canvas: &mut Canvas<'_>) {
        let line = Line::styled(format!(" {words} "), bright(Color::Red));
        let room = grid.area().intersection(grid.stage());
        let (width, height) = (pen.width(&line), pen.height());
        let (x, y) = grid.dot(self.pointer);
        let (row, gap) = (y / 2, 1 + grid.scale() / 2);
        let above = row.checked_sub(gap + height).filter(|&top| top >= room.y);
        let top = above.unwrap_or(row + gap + 1);
        let place = Rect::new(x.saturating_sub(width / 2), top, width, height);
        pen.left(&line, place.clamp(room), canvas);
    }
}
