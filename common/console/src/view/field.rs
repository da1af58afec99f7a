//! The task: one target and the pointer.

use mousedyn_model::movement::Point;
use mousedyn_model::run::Slip;
use mousedyn_model::task::Target;

use super::canvas::Canvas;
use super::cell::{Colour, Line, Style};
use super::grid::Grid;
use super::layout::Gauge;
use super::pen::Pen;
use super::pointer;
use super::rect::Rect;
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
    pub(super) fn render(&self, grid: Grid, canvas: &mut Canvas) {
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
    pub(super) fn sign(&self) -> Line {
        self.target.map(Look::of).map_or_else(
            |_| Style::PLAIN.line("Once more"),
            |look| look.colour.style().bold().line(look.words),
        )
    }

    /// Writes beside the pointer, since that is where the person looks.
    fn beside_pointer(&self, words: &str, pen: Pen, grid: Grid, canvas: &mut Canvas) {
        let line = Colour::Red.style().bold().line(&format!(" {words} "));
        let (field, stage) = (grid.area(), grid.stage());
        let (width, height) = (pen.width(&line).min(field.width), pen.height());
        let (x, y) = grid.dot(self.pointer);
        let (row, gap) = (y / 2, 1 + grid.scale() / 2);
        let above = row.checked_sub(gap + height).filter(|&top| top >= stage.y);
        let lowest = field.bottom().min(stage.bottom()).saturating_sub(height);
        let top = above.unwrap_or(row + gap + 1).min(lowest);
        let left = x
            .saturating_sub(width / 2)
            .clamp(field.x, field.right() - width);
        pen.left(&line, Rect::new(left, top, width, height), canvas);
    }
}
