//! A screen of words: a greeting, a rest, a question.

use mousedyn_model::text::plain;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::field::Look;
use super::layout::{Gauge, Tone, centred, row};

const WIDTH: u16 = 72;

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

    pub(super) fn render(&self, stage: Rect, buffer: &mut Buffer) {
        let scale = stage.width / 80;
        let heading = Line::styled(plain(&self.heading), self.tone.style());
        let mut lines = vec![heading, Line::default()];
        lines.extend(self.lines.iter().map(|line| Line::from(plain(line))));
        let rows = |line: &Line| 1 + line.width().saturating_sub(1) as u16 / WIDTH;
        let text = lines.iter().map(rows).sum::<u16>() + 2;
        let figure = match self.figure {
            Some(Figure::Legend) => 2 * scale + 2,
            Some(Figure::Gauge(_)) => 3,
            Some(Figure::Phrase(..)) => 1,
            None => 0,
        };
        let area = centred(stage, WIDTH, text + figure);
        let paragraph = Paragraph::new(lines).wrap(Wrap { trim: false });
        paragraph.centered().render(area, buffer);
        let below = Rect::new(area.x, area.y + text, area.width, figure).intersection(stage);
        match &self.figure {
            Some(Figure::Legend) => legend(below, scale, buffer),
            Some(Figure::Gauge(gauge)) => bar(gauge, below, buffer),
            Some(Figure::Phrase(phrase, typed)) => {
                let (done, left) = phrase.split_at_checked(*typed).unwrap_or((phrase, ""));
                let line = Line::from(vec![done.green().reversed(), left.bold()]);
                line.centered().render(below, buffer);
            }
            None => {}
        }
    }
}

fn legend(area: Rect, scale: u16, buffer: &mut Buffer) {
    let width = 20;
    let both = centred(area, 2 * width, area.height);
    for (look, x) in [(Look::SINGLE, both.x), (Look::DOUBLE, both.x + width)] {
        let place = Rect::new(x, area.y, width, 2 * scale);
        look.render(centred(place, 4 * scale, 2 * scale), false, buffer);
        let words = Line::from(look.words).centered();
        words.render(row(place, place.height + 1), buffer);
    }
}

fn bar(gauge: &Gauge, area: Rect, buffer: &mut Buffer) {
    let marks = gauge.marks("███ ", "░░░ ");
    let marks = Line::from(marks.trim_end()).cyan().centered();
    marks.render(row(area, 0), buffer);
    let label = Line::from(gauge.label.as_str()).centered();
    label.render(row(area, 2), buffer);
}
