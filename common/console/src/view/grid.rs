//! Where the field and the bars stand on a screen, and which cells show which logical pixels.

use mousedyn_flow::seat::Error;
use mousedyn_model::movement::Point;
use mousedyn_model::task::{FIELD, TARGET_WIDTH};

use super::canvas::Blocks;
use super::pen::Pen;
use super::rect::Rect;

/// Columns and rows.
pub const SMALLEST: (u16, u16) = (64, 18);
/// The edges of targets lie on lines that divide the field into this many columns and rows.
const STEPS: (u16, u16) = (80, 22);
/// From these columns and rows on, headings are in large letters, and then all words.
const LARGE_HEADINGS: (u16, u16) = (200, 60);
const LARGE_WORDS: (u16, u16) = (400, 120);

/// It does not depend on the font's blocks, so a change of font moves nothing.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    field: Rect,
    pub(super) title: Rect,
    pub(super) keys: Rect,
    letters: Letters,
}

#[derive(Clone, Copy, Debug)]
enum Letters {
    Plain,
    LargeHeadings,
    Large,
}

/// One direction of the field. Each step starts on a cell's edge, so that the cells of a target
/// show exactly the pixels that count as a hit, wherever every step has a cell.
struct Axis {
    start: u16,
    cells: u16,
    steps: u16,
    pixels: f64,
}

/// Whether a screen of these columns and rows can show the task.
pub fn fits((columns, rows): (u16, u16)) -> Result<(), Error> {
    match columns >= SMALLEST.0 && rows >= SMALLEST.1 {
        true => Ok(()),
        false => Err(Error::TooSmall { columns, rows }),
    }
}

impl Grid {
    /// Takes the screen's columns and rows.
    pub fn new((columns, rows): (u16, u16)) -> Self {
        let reaches = |size: (u16, u16)| columns >= size.0 && rows >= size.1;
        let tall = Pen::BROAD.height();
        let (letters, bar, sign) = match (reaches(LARGE_WORDS), reaches(LARGE_HEADINGS)) {
            (true, _) => (Letters::Large, tall, tall),
            (_, true) => (Letters::LargeHeadings, 1, tall),
            _ => (Letters::Plain, 1, 0),
        };
        let around = 2 * bar + 1 + sign;
        // It grows by halves, since a target is two steps high and all must have one size.
        let half = (STEPS.0 / 2, STEPS.1 / 2);
        let halves = (columns / half.0).min(rows.saturating_sub(around) / half.1);
        let width = (half.0 * halves.max(2)).min(columns);
        let height = (half.1 * halves.max(2)).min(rows);
        let side = ((columns - width) / 2).min(2);
        let screen = Rect::new(0, 0, columns, rows);
        let window = screen.centre(width + 2 * side, height + around);
        // Where rows are short, the bars lie on the field's first and last, which have no targets.
        let top = window.y + bar.min(window.height - height);
        let bar_at = |y| Rect::new(window.x, y, window.width, bar);
        Self {
            field: Rect::new(window.x + side, top, width, height),
            title: bar_at(window.y),
            keys: bar_at(window.bottom().saturating_sub(bar)),
            letters,
        }
    }

    pub fn area(self) -> Rect {
        self.field
    }

    /// The middle of a cell, as shares of the field's width and height.
    pub fn share(self, column: u16, row: u16) -> Point {
        let [across, down] = self.axes();
        Point::new(across.share(column), down.share(row))
    }

    /// The place in the field, or beyond it, of shares of a whole screen of this size.
    pub fn point((columns, rows): (u16, u16), share: Point) -> Point {
        let field = Self::new((columns, rows)).field;
        let along = |share: f64, cells: u16, start: u16, size: u16| {
            (share * f64::from(cells) - f64::from(start)) / f64::from(size.max(1))
        };
        Point::new(
            FIELD.x * along(share.x, columns, field.x, field.width),
            FIELD.y * along(share.y, rows, field.y, field.height),
        )
    }

    /// The column and the half row that show a point.
    pub fn dot(self, point: Point) -> (u16, u16) {
        let [across, down] = self.axes();
        let (x, y) = (across.place(point.x), down.place(point.y));
        (x as u16, (2.0 * y) as u16)
    }

    /// The cells that show any point of a target.
    pub fn square(self, centre: Point) -> Rect {
        let corner = |by| self.dot(Point::new(centre.x + by, centre.y + by));
        let (left, top) = corner(-TARGET_WIDTH / 2.0);
        let (right, bottom) = corner(TARGET_WIDTH / 2.0 - 1e-6);
        Rect::new(left, top / 2, right + 1 - left, bottom / 2 + 1 - top / 2)
    }

    /// The cells of some target, for their size.
    pub(super) fn target(self) -> Rect {
        self.square(Point::new(TARGET_WIDTH, TARGET_WIDTH))
    }

    /// How many whole times larger the field is than at 80x25.
    pub(super) fn scale(self) -> u16 {
        (self.field.width / STEPS.0).max(1)
    }

    /// All that lies between the bars, as wide as the field.
    pub(super) fn stage(self) -> Rect {
        let top = self.title.bottom();
        let height = self.keys.y.saturating_sub(top);
        Rect::new(self.field.x, top, self.field.width, height)
    }

    pub(super) fn heading_pen(self, blocks: Blocks) -> Pen {
        match self.letters {
            Letters::Plain => Pen::Plain,
            Letters::LargeHeadings => Pen::fine(blocks),
            Letters::Large => Pen::BROAD,
        }
    }

    pub(super) fn text_pen(self, blocks: Blocks) -> Pen {
        match self.letters {
            Letters::Plain | Letters::LargeHeadings => Pen::Plain,
            Letters::Large => Pen::fine(blocks),
        }
    }

    fn axes(self) -> [Axis; 2] {
        let axis = |start, cells, steps, pixels| Axis {
            start,
            cells,
            steps,
            pixels,
        };
        [
            axis(self.field.x, self.field.width, STEPS.0, FIELD.x),
            axis(self.field.y, self.field.height, STEPS.1, FIELD.y),
        ]
    }
}

impl Axis {
    /// In cells from the screen's edge.
    fn place(&self, pixel: f64) -> f64 {
        let steps = f64::from(self.steps);
        let at = (pixel / (self.pixels / steps)).clamp(0.0, steps - 1e-9);
        let (from, to) = (self.edge(at.floor()), self.edge(at.floor() + 1.0));
        from + (to - from) * at.fract()
    }

    fn share(&self, cell: u16) -> f64 {
        let middle = f64::from(cell) + 0.5;
        let starts = (1..self.steps).map(f64::from);
        let step = starts.filter(|&step| self.edge(step) < middle).count() as f64;
        let (from, to) = (self.edge(step), self.edge(step + 1.0));
        (step + (middle - from) / (to - from).max(1.0)) / f64::from(self.steps)
    }

    fn edge(&self, step: f64) -> f64 {
        f64::from(self.start) + (step * f64::from(self.cells) / f64::from(self.steps)).round()
    }
}
