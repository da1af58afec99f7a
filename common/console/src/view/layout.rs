//! What all kinds of screen are laid out with.

use mousedyn_flow::screen::Progress;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

#[derive(Clone, Debug)]
pub struct Gauge {
    pub label: String,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Bad,
}

impl Gauge {
    pub fn marks(&self, full: &str, empty: &str) -> String {
        let Progress { done, of } = self.progress;
        full.repeat(done.min(of)) + &empty.repeat(of.saturating_sub(done))
    }
}

impl Tone {
    pub(super) fn style(self) -> Style {
        match self {
            Self::Plain => Style::new().bold(),
            Self::Good => bright(Color::Green),
            Self::Bad => bright(Color::Red),
        }
    }
}

pub fn row(area: Rect, offset: u16) -> Rect {
    Rect::new(area.x, area.y + offset, area.width, 1)
}

pub fn right(text: Span<'_>, row: Rect, buffer: &mut Buffer) {
    Line::from(text).right_aligned().render(row, buffer);
}

pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    let (x, y) = ((area.width - width) / 2, (area.height - height) / 2);
    Rect::new(area.x + x, area.y + y, width, height)
}

pub fn bright(colour: Color) -> Style {
    Style::new().fg(colour).bold()
}
