//! A verdict with its reasons. It holds a score, so no login ever shows it.

use mousedyn_flow::screen::Reasons;
use mousedyn_model::template::Explanation;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::layout::{Tone, bright, centred, row};

const WIDTH: u16 = 72;
/// The rows that are not the chart's.
const FIXED: u16 = 14;

pub struct Picture<'a> {
    pub heading: String,
    pub tone: Tone,
    pub reasons: &'a Reasons,
}

impl Picture<'_> {
    pub(super) fn render(&self, stage: Rect, buffer: &mut Buffer) {
        let chart = (stage.height - FIXED - 1).min(16);
        let area = centred(stage, WIDTH, FIXED + chart);
        let heading = Line::styled(self.heading.as_str(), self.tone.style());
        heading.centered().render(row(area, 0), buffer);
        if let Some(score) = self.reasons.score {
            self.scale(score, area, buffer);
        }
        let key = Line::from(vec![
            "Speed along the way   ".bold(),
            "░░".cyan(),
            " usual   ".into(),
            Span::styled("■■", bright(Color::Yellow)),
            " this time".into(),
        ]);
        key.render(row(area, 5), buffer);
        self.curves(Rect::new(area.x, area.y + 6, WIDTH, chart), buffer);
        let end = format!(" {:.1} s", self.reasons.explanation.seconds);
        let axis = format!("0 {end:─>width$}", width = usize::from(WIDTH) - 2);
        axis.render(row(area, 6 + chart), buffer);
        let title = "Differences that weighed most".bold();
        title.render(row(area, 8 + chart), buffer);
        for (offset, difference) in
            (9 + chart..area.height).zip(&self.reasons.explanation.differences)
        {
            format!("• {}", difference.words).render(row(area, offset), buffer);
        }
    }

    /// The threshold stands in the middle, and scores far from it crowd toward the ends.
    fn scale(&self, score: f64, area: Rect, buffer: &mut Buffer) {
        let half = usize::from(WIDTH / 2);
        let scale = Line::from(vec![
            format!("{:─<half$}", "someone else ").red(),
            format!("{:─>half$}", " the owner").green(),
        ]);
        scale.render(row(area, 2), buffer);
        let margin = score - self.reasons.threshold;
        let offset = half as f64 + (half - 14) as f64 * margin / (margin.abs() + 4.0);
        buffer[(area.x + offset as u16, area.y + 2)]
            .set_symbol("█")
            .set_style(self.tone.style());
        let words = format!("score {score:.1}, threshold {:.1}", self.reasons.threshold);
        Line::from(words).centered().render(row(area, 3), buffer);
    }

    fn curves(&self, area: Rect, buffer: &mut Buffer) {
        let Explanation {
            usual_speed, speed, ..
        } = &self.reasons.explanation;
        let top = usual_speed.iter().chain(speed).fold(1.0, |a, b| b.max(a));
        let level = |curve: &[f64], column: u16| {
            let last = curve.len().checked_sub(1)?;
            let at = f64::from(column) / f64::from(area.width - 1) * last as f64;
            let (low, high) = (curve[at as usize], curve[(at as usize + 1).min(last)]);
            let value = low + (high - low) * at.fract();
            Some(((value / top * f64::from(area.height)).round() as u16).min(area.height))
        };
        for column in 0..area.width {
            let mut mark = |level: u16, symbol, style: Style| {
                let cell = &mut buffer[(area.x + column, area.bottom() - level)];
                cell.set_symbol(symbol).set_style(style);
            };
            for height in 1..=level(usual_speed, column).unwrap_or(0) {
                mark(height, "░", Color::Cyan.into());
            }
            if let Some(height @ 1..) = level(speed, column) {
                mark(height, "■", bright(Color::Yellow));
            }
        }
    }
}
