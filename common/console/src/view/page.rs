//! A screen of words: a greeting, a rest, a question.

use mousedyn_flow::screen::Progress;
use mousedyn_model::text::plain;

use super::canvas::Canvas;
use super::cell::{Colour, Line, Style};
use super::grid::Grid;
use super::layout::{Gauge, Tone};
use super::pen::Pen;
use super::rect::Rect;
use super::target::Look;
use crate::wrap;

/// Longer lines are hard to read.
const LONGEST: usize = 76;

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub heading: String,
    pub tone: Tone,
    pub lines: Vec<String>,
    pub figure: Option<Figure>,
}

#[derive(Clone, Debug)]
pub enum Figure {
    /// What the targets look like.
    Legend,
    Gauge(Gauge),
    /// A phrase, and how many of its letters have been typed.
    Phrase(&'static str, usize),
}

/// One of the parts that stand below each other on a page.
enum Row<'a> {
    /// It starts where a line of `width` columns would, if that were centred.
    Words {
        line: Line,
        pen: Pen,
        width: u16,
    },
    Gap(u16),
    /// With the size of a target.
    Legend(Rect, Pen),
    /// With its height.
    Gauge(&'a Gauge, u16),
}

impl Page {
    pub fn new(heading: impl Into<String>) -> Self {
        Self {
            heading: heading.into(),
            ..Self::default()
        }
    }

    #[must_use]
    pub fn line(mut self, line: impl Into<String>) -> Self {
        self.lines.push(line.into());
        self
    }

    #[must_use]
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    #[must_use]
    pub fn figure(self, figure: Figure) -> Self {
        let figure = Some(figure);
        Self { figure, ..self }
    }

    /// In the largest letters that fit, and at last with no empty rows.
    pub(super) fn render(&self, stage: Rect, grid: Grid, canvas: &mut Canvas) {
        let heading = grid.heading_pen(canvas.blocks);
        let text = grid.text_pen(canvas.blocks);
        let roomy = [(heading, text), (text, text), (text, Pen::Plain)];
        let roomy = roomy.into_iter().chain([(Pen::Plain, Pen::Plain)]);
        let fits = |rows: &Vec<Row<'_>>| {
            let is_narrow = |row: &Row<'_>| row.width() <= stage.width;
            height(rows) <= stage.height && rows.iter().all(is_narrow)
        };
        let mut layouts = roomy.map(|pens| self.rows(pens, stage.width, grid));
        let rows = layouts.find(fits).unwrap_or_else(|| {
            let mut rows = self.rows((Pen::Plain, Pen::Plain), stage.width, grid);
            rows.retain(|row| !matches!(row, Row::Gap(_)));
            rows
        });
        let mut area = stage.centre(stage.width, height(&rows));
        for row in rows {
            row.render(area.take(row.height()), canvas);
        }
    }

    fn rows(&self, (heading, text): (Pen, Pen), columns: u16, grid: Grid) -> Vec<Row<'_>> {
        let gap = || Row::Gap(text.height().div_ceil(2).max(heading.height() / 2));
        let mut rows = paragraph(&self.heading, self.tone.style(), heading, columns);
        let end = self.lines.iter().rposition(|line| !line.is_empty());
        let lines = &self.lines[..end.map_or(0, |last| last + 1)];
        rows.extend((!lines.is_empty()).then(gap));
        for group in lines.chunk_by(|a, b| is_choice(a) && is_choice(b)) {
            let wrapped = |line: &String| paragraph(line, Style::PLAIN, text, columns);
            let mut made: Vec<_> = group.iter().flat_map(wrapped).collect();
            let widest = made.iter().map(Row::width).max().unwrap_or(0);
            for row in made.iter_mut().filter(|_| is_choice(&group[0])) {
                if let Row::Words { width, .. } = row {
                    *width = widest;
                }
            }
            rows.extend(made);
        }
        if let Some(figure) = &self.figure {
            rows.extend([gap(), gap()]);
            rows.extend(match figure {
                Figure::Legend => vec![Row::Legend(grid.target(), text)],
                Figure::Gauge(gauge) => {
                    let label = Row::words(Style::PLAIN.line(&gauge.label), text);
                    vec![Row::Gauge(gauge, grid.scale()), gap(), label]
                }
                Figure::Phrase(phrase, typed) => {
                    let (done, left) = phrase.split_at_checked(*typed).unwrap_or((phrase, ""));
                    let done = Colour::Green.style().reversed().line(done);
                    let left = Colour::Yellow.style().bold().line(left);
                    vec![Row::words([done, left].concat(), heading)]
                }
            });
        }
        rows
    }
}

impl Row<'_> {
    fn words(line: Line, pen: Pen) -> Self {
        let width = pen.width(&line);
        Self::Words { line, pen, width }
    }

    fn width(&self) -> u16 {
        match self {
            Self::Words { width, .. } => *width,
            _ => 0,
        }
    }

    fn height(&self) -> u16 {
        match self {
            Self::Words { pen, .. } => pen.height(),
            Self::Legend(square, pen) => square.height + 1 + pen.height(),
            Self::Gap(rows) | Self::Gauge(_, rows) => *rows,
        }
    }

    fn render(&self, area: Rect, canvas: &mut Canvas) {
        match self {
            Self::Words { line, pen, width } => {
                pen.left(line, area.centre(*width, area.height), canvas);
            }
            Self::Legend(square, pen) => legend(*square, *pen, area, canvas),
            Self::Gauge(gauge, scale) => bar(gauge, *scale, area, canvas),
            Self::Gap(_) => {}
        }
    }
}

fn height(rows: &[Row<'_>]) -> u16 {
    rows.iter().map(Row::height).fold(0, u16::saturating_add)
}

fn paragraph(text: &str, style: Style, pen: Pen, columns: u16) -> Vec<Row<'static>> {
    if text.is_empty() {
        return vec![Row::Gap(pen.height().div_ceil(2))];
    }
    let room = pen.letters(columns).min(LONGEST);
    // Only a word that is longer than a whole line is cut, since its end would be lost.
    let cut = |line: String| Vec::from_iter(style.line(&line).chunks(room.max(1)).map(Line::from));
    let text = plain(text);
    let mut lines = wrap::lines(&text, room);
    // Lines of like length, so that no last word stands alone.
    if lines.len() > 1 {
        let mut even = (text.len() / lines.len()..room).map(|room| wrap::lines(&text, room));
        lines = even.find(|even| even.len() == lines.len()).unwrap_or(lines);
    }
    let lines = lines.into_iter().flat_map(cut);
    lines.map(|line| Row::words(line, pen)).collect()
}

/// As "1  Enroll again".
fn is_choice(line: &str) -> bool {
    let number = line.split_once("  ").map(|(number, _)| number);
    number.is_some_and(|number| number.parse::<u8>().is_ok())
}

fn legend(square: Rect, pen: Pen, area: Rect, canvas: &mut Canvas) {
    let width = 5 * square.width;
    let both = area.centre(2 * width, area.height);
    for (look, x) in [(Look::SINGLE, both.x), (Look::DOUBLE, both.x + width)] {
        let mut place = Rect { x, width, ..both };
        let top = place.take(square.height);
        look.render(top.centre(square.width, square.height), false, canvas);
        place.take(1);
        pen.centre(&Style::PLAIN.line(look.words), place, canvas);
    }
}

fn bar(gauge: &Gauge, scale: u16, area: Rect, canvas: &mut Canvas) {
    let room = area.width * 9 / 10;
    let Progress { done, of } = gauge.within((room / 2).into());
    let step = (room / of.max(1) as u16).min(4 * scale);
    let gap = (step / 4).max(1);
    let all = area.centre((step * of as u16).saturating_sub(gap), area.height);
    for (mark, x) in (all.x..).step_by(step.into()).take(of).enumerate() {
        let (fill, colour) = match mark < done {
            true => ('█', Colour::Cyan),
            false => ('▒', Colour::Blue),
        };
        let width = step - gap;
        canvas.fill(Rect { x, width, ..all }, fill, colour.style());
    }
}
