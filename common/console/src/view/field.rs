//! The task: one target and the pointer.

use mousedyn_model::movement::{Click, Point};
use mousedyn_model::run::Slip;
use mousedyn_model::task::{FIELD, TARGET_WIDTH, Target};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Widget};

use super::layout::{Gauge, bright, centred};

/// The field on the smallest screen, in columns and rows.
const CELLS: (u16, u16) = (80, 22);
const BORDER: border::Set = border::Set {
    top_left: " ",
    top_right: " ",
    bottom_left: " ",
    bottom_right: " ",
    ..border::PLAIN
};

#[derive(Clone, Debug)]
pub struct Field {
    pub target: Result<Target, Slip>,
    pub pointer: Point,
    pub gauge: Gauge,
}

/// Where the field stands on a screen. It grows by whole steps, so that the cells of a target
/// cover exactly the pixels that count as a hit.
#[derive(Clone, Copy, Debug)]
pub struct Grid(Rect);

/// The three targets differ in pattern and label as well as in colour.
#[derive(Clone, Copy)]
pub(super) struct Look {
    fill: &'static str,
    label: &'static str,
    colour: Color,
    pub words: &'static str,
}

impl Field {
    pub(super) fn render(&self, grid: Grid, buffer: &mut Buffer) {
        grid.outline(buffer);
        match self.target {
            Ok(target) => {
                let is_hit = target.contains(self.pointer);
                Look::of(target).render(grid.square(target.centre), is_hit, buffer);
            }
            Err(slip) => {
                // Beside the pointer, where the eyes are.
                let words = format!(" {slip} ");
                let at = grid.cell(self.pointer);
                let y = if at.y > grid.0.y + 1 {
                    at.y - 2
                } else {
                    at.y + 2
                };
                let width = words.len() as u16;
                let place = Rect::new(at.x.saturating_sub(width / 2), y, width, 1);
                Line::styled(words, bright(Color::Red)).render(place.clamp(grid.0), buffer);
            }
        }
        grid.pointer(self.pointer, buffer);
    }

    /// What is wanted, in words.
    pub(super) fn sign(&self) -> Span<'static> {
        self.target.map(Look::of).map_or_else(
            |_| "Once more ".into(),
            |look| Span::styled(format!("{} ", look.words), bright(look.colour)),
        )
    }
}

impl Grid {
    /// Takes the screen's columns and rows.
    pub fn new((columns, rows): (u16, u16)) -> Self {
        let between_bars = Rect::new(0, 0, columns, rows).inner(Margin::new(0, 1));
        let scale = (columns / CELLS.0)
            .min(between_bars.height / CELLS.1)
            .max(1);
        Self(centred(between_bars, CELLS.0 * scale, CELLS.1 * scale))
    }

    pub fn area(self) -> Rect {
        self.0
    }

    /// The middle of a cell, as shares of the field's width and height.
    pub fn share(self, column: u16, row: u16) -> Point {
        let share = |at: u16, start: u16, size: u16| {
            (f64::from(at) - f64::from(start) + 0.5) / f64::from(size.max(1))
        };
        Point::new(
            share(column, self.0.x, self.0.width),
            share(row, self.0.y, self.0.height),
        )
    }

    /// The place in the field, or beyond it, of shares of a whole screen of this size.
    pub fn point((columns, rows): (u16, u16), share: Point) -> Point {
        let Self(field) = Self::new((columns, rows));
        let along = |share: f64, cells: u16, start: u16, size: u16| {
            (share * f64::from(cells) - f64::from(start)) / f64::from(size.max(1))
        };
        Point::new(
            FIELD.x * along(share.x, columns, field.x, field.width),
            FIELD.y * along(share.y, rows, field.y, field.height),
        )
    }

    pub(super) fn pointer(self, at: Point, buffer: &mut Buffer) {
        if let Some(cell) = buffer.cell_mut(self.cell(at)) {
            cell.reset();
            cell.set_symbol("+").set_style(Style::new().reversed());
        }
    }

    /// Marks each edge that stops the pointer short of the screen's own.
    pub(super) fn outline(self, buffer: &mut Buffer) {
        let (field, screen) = (self.0, buffer.area);
        let mut borders = Borders::NONE;
        borders.set(
            Borders::TOP | Borders::BOTTOM,
            field.height + 4 <= screen.height,
        );
        borders.set(
            Borders::LEFT | Borders::RIGHT,
            field.width + 2 <= screen.width,
        );
        let margin = |side| u16::from(borders.contains(side));
        let frame = field.outer(Margin::new(margin(Borders::LEFT), margin(Borders::TOP)));
        let block = Block::new().borders(borders).border_set(BORDER);
        block.border_style(Color::Blue).render(frame, buffer);
    }

    fn cell(self, point: Point) -> Position {
        let index = |at: f64, whole: f64, cells: u16| (at * f64::from(cells) / whole) as u16;
        Position::new(
            self.0.x + index(point.x, FIELD.x, self.0.width),
            self.0.y + index(point.y, FIELD.y, self.0.height),
        )
    }

    pub(super) fn square(self, centre: Point) -> Rect {
        let corner = |by| self.cell(Point::new(centre.x + by, centre.y + by));
        let (from, to) = (corner(-TARGET_WIDTH / 2.0), corner(TARGET_WIDTH / 2.0));
        Rect::new(from.x, from.y, to.x - from.x, to.y - from.y)
    }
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
        let start = usize::from(digit) * 2;
        Self {
            label: &" 0 1 2 3 4 5 6 7 8 9"[start..start + 2],
            colour: Color::Cyan,
            ..Self::SINGLE
        }
    }

    fn of(target: Target) -> Self {
        match (target.is_start, target.click) {
            (true, _) => Self::START,
            (false, Click::Single) => Self::SINGLE,
            (false, Click::Double) => Self::DOUBLE,
        }
    }

    pub fn render(self, square: Rect, is_hit: bool, buffer: &mut Buffer) {
        // A background cannot be bright, and the label of a solid target must blend in.
        let style = match (is_hit, self.fill) {
            (true, _) => bright(Color::Gray),
            (false, "█") => self.colour.into(),
            (false, _) => bright(self.colour),
        };
        for position in square.intersection(buffer.area).positions() {
            buffer[position].set_symbol(self.fill).set_style(style);
        }
        let label = match self.fill {
            "█" => Style::new().fg(self.colour).reversed(),
            _ => bright(Color::Gray),
        };
        Span::styled(self.label, label).render(centred(square, 2, 1), buffer);
    }
}
