//! Reads the console as a person would see it.

use std::fs;
use std::io::Read;

use mousedyn_console::view::Grid;
use mousedyn_model::movement::{Click, Point};
use mousedyn_model::task::{FIELD, Target};
use mousedyn_tests::mirror::{self, Mirror};

/// The pixels between the places that a target can have.
const STEP: Point = Point::new(16.0, 32.0);

pub struct Screen {
    pub size: (u16, u16),
    pub text: String,
    pub target: Option<Target>,
}

impl Screen {
    /// The console, unless only a terminal window has mousedyn on it.
    pub fn read(mirror: &mut Option<Mirror>) -> anyhow::Result<Self> {
        let console = Self::console()?;
        let copy = fs::read(mirror::PATH).unwrap_or_default();
        let window = Mirror::follow(mirror, &copy).map(|m| Self::new(&m.cells(), m.size()));
        Ok(window.filter(Self::is_mousedyn).unwrap_or(console))
    }

    fn console() -> anyhow::Result<Self> {
        // The next byte would be the columns, but it cannot count those of a large screen.
        let mut rows = [0];
        fs::File::open("/dev/vcsa")?.read_exact(&mut rows)?;
        let bytes = fs::read("/dev/vcsu")?;
        let letter = |cell: &[u8]| char::from_u32(u32::from_ne_bytes(cell.try_into().ok()?));
        let cells: Vec<_> = bytes.chunks(4).filter_map(letter).collect();
        let size = ((cells.len() / usize::from(rows[0])) as u16, rows[0].into());
        Ok(Self::new(&cells, size))
    }

    fn new(cells: &[char], size: (u16, u16)) -> Self {
        let text: String = cells.iter().collect();
        let signs = [
            ("Click to start", '░', Click::Single, true),
            ("Click once", '█', Click::Single, false),
            ("Double-click", '▒', Click::Double, false),
        ];
        let mut signs = signs.into_iter().filter(|(words, ..)| text.contains(words));
        // A legend has two.
        let sign = signs.next().filter(|_| signs.next().is_none());
        let target = sign.and_then(|(_, fill, click, is_start)| {
            Some(Target {
                centre: square(cells, fill, size)?,
                click,
                is_start,
            })
        });
        Self { size, text, target }
    }

    pub fn is_mousedyn(&self) -> bool {
        self.text.trim_start().starts_with("mousedyn  ")
    }

    pub fn has(&self, words: &str) -> bool {
        self.text.contains(words)
    }
}

/// The centre of the field's cells with this fill, if they make one whole target.
fn square(cells: &[char], fill: char, size: (u16, u16)) -> Option<Point> {
    let (grid, columns) = (Grid::new(size), usize::from(size.0));
    let filled = cells.iter().enumerate().filter(|(_, cell)| **cell == fill);
    let places = filled.map(|(index, _)| ((index % columns) as u16, (index / columns) as u16));
    let places = places.filter(|&(x, y)| grid.area().contains(x, y));
    let (columns, rows): (Vec<_>, Vec<_>) = places.unzip();
    let (left, right) = (*columns.iter().min()?, *columns.iter().max()?);
    let (top, bottom) = (*rows.first()?, *rows.last()?);
    let (from, to) = (grid.share(left, top), grid.share(right, bottom));
    let centre = Point::new(
        (from.x.midpoint(to.x) * FIELD.x / STEP.x).round() * STEP.x,
        (from.y.midpoint(to.y) * FIELD.y / STEP.y).round() * STEP.y,
    );
    let whole = grid.square(centre);
    let edges = (whole.x, whole.y, whole.right() - 1, whole.bottom() - 1);
    (edges == (left, top, right, bottom)).then_some(centre)
}
