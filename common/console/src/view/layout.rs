//! What all kinds of screen are laid out with.

use mousedyn_flow::screen::Progress;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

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
    /// With at most `room` marks, so that one may stand for several steps. It is full only at
    /// the end.
    pub(super) fn within(&self, room: usize) -> Progress {
        let Progress { done, of } = self.progress;
        let marks = of.min(room);
        Progress {
            done: done.min(of) * marks / of.max(1),
            of: marks,
        }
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

/// Takes rows off the top of an area, as many as there are.
pub fn take(area: &mut Rect, rows: u16) -> Rect {
    let height = rows.min(area.height);
    let taken = Rect { height, ..*area };
    (area.y, area.height) = (area.y + height, area.height - height);
    taken
}

pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    let (x, y) = ((area.width - width) / 2, (area.height - height) / 2);
    Rect::new(area.x + x, area.y + y, width, height)
}

pub fn bright(colour: Color) -> Style {
    Style::new().fg(colour).bold()
}
