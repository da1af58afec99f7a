//! The pad on which a secret path is entered. It shows how many buttons were clicked, never which.

use mousedyn_model::movement::Point;
use mousedyn_model::secret::Button;

use super::canvas::Canvas;
use super::grid::Grid;
use super::pointer;
use super::target::Look;

#[derive(Clone, Debug)]
pub struct Pad {
    pub pointer: Point,
    /// `None` until the start has been clicked.
    pub clicked: Option<usize>,
    pub label: String,
}

impl Pad {
    pub(super) fn render(&self, grid: Grid, canvas: &mut Canvas) {
        let mut squares = Vec::new();
        for button in Button::all() {
            let look = match button {
                Button::Start => Look::START,
                Button::Digit(digit) => Look::digit(digit),
                Button::Finish => Look::FINISH,
            };
            let square = grid.square(button.target().centre);
            look.render(square, false, canvas);
            squares.push(square);
        }
        pointer::render(self.pointer, &squares, grid, canvas);
    }

    pub(super) fn sign(&self) -> &'static str {
        match self.clicked {
            None => "Click go, then your path, then OK",
            Some(_) => "OK ends, and go starts again",
        }
    }
}
