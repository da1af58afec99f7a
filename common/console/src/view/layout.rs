//! What all kinds of screen may show: progress, and good or bad news.

use mousedyn_flow::screen::Progress;

use super::cell::{Colour, Style};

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
            Self::Plain => Style::BOLD,
            Self::Good => Colour::Green.style().bold(),
            Self::Bad => Colour::Red.style().bold(),
        }
    }
}
