//! A verdict with its reasons. It holds a score, so no login ever shows it.

use mousedyn_flow::screen::Reasons;
use mousedyn_model::template::Explanation;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::canvas::Canvas;
use super::grid::Grid;
use super::layout::{Tone, centred, take};
use super::pen::Pen;
use crate::wrap;

const DIFFERENCES: u16 = 5;
/// The scale, the score, the chart's key and axis, and the title of the differences.
const LINES: u16 = 5;
/// A chart with fewer rows than these takes the empty ones between the parts.
const LOWEST: u16 = 4;

pub struct Picture<'a> {
    pub heading: String,
    pub tone: Tone,
    pub reasons: &'a Reasons,
}

impl Picture<'_> {
    pub(super) fn render(&self, stage: Rect, grid: Grid, canvas: &mut Canvas<'_>) {
        let (large, pen) = (
            grid.heading_pen(canvas.blocks),
            grid.text_pen(canvas.blocks),
        );
        let (width, line) = (stage.width * 9 / 10, pen.height());
        // Two lines of the tallest letters would leave the chart no room.
        let is_short = self.heading.len() <= large.letters(width);
        let large = if is_short || line == 1 { large } else { pen };
        let heading = wrap::lines(&self.heading, large.letters(width));
        let words = heading.len() as u16 * large.height() + (LINES + DIFFERENCES) * line;
        let spare = stage.height.saturating_sub(words);
        // There are three gaps between the parts, and one above them.
        let gap = (spare.saturating_sub(LOWEST) / 4).min(grid.scale());
        let chart = (spare - 4 * gap).min(10 * grid.scale());
        let area = &mut centred(stage, width, words + 4 * gap + chart);
        take(area, gap);
        for part in heading {
            let part = Line::styled(part, self.tone.style());
            large.centre(&part, take(area, large.height()), canvas);
        }
        take(area, gap);
        let (scale, figures) = (take(area, line), take(area, line));
        if let Some(score) = self.reasons.score {
            self.scale(score, pen, scale, canvas);
            let words = format!("score {score:.1}, threshold {:.1}", self.reasons.threshold);
            pen.centre(&words.into(), figures, canvas);
        }
        take(area, gap);
        let key = Line::from(vec![
            "Speed along the way   ".bold(),
            "■■".blue(),
            " usual   ".into(),
            "■■".yellow(),
            " this time".into(),
        ]);
        pen.left(&key, take(area, line), canvas);
        self.curves(take(area, chart), canvas);
        let (axis, explanation) = (take(area, line), &self.reasons.explanation);
        pen.left(&"0 s".into(), axis, canvas);
        pen.right(
            &format!("{:.1} s", explanation.seconds).into(),
            axis,
            canvas,
        );
        take(area, gap);
        let title = match explanation.differences.is_empty() {
            true => "No difference stands out",
            false => "Differences, the plainest first",
        };
        pen.left(&title.bold().into(), take(area, line), canvas);
        for difference in explanation.differences.iter().take(DIFFERENCES.into()) {
            let words = format!("• {}", difference.words);
            pen.left(&words.into(), take(area, line), canvas);
        }
    }

    /// The threshold stands in the middle, and scores far from it crowd toward the ends.
    fn scale(&self, score: f64, pen: Pen, area: Rect, canvas: &mut Canvas<'_>) {
        let stranger = Line::from("someone else ".red());
        pen.left(&stranger, area, canvas);
        pen.right(&" the owner".green().into(), area, canvas);
        let half = (area.width / 2).saturating_sub(pen.width(&stranger) + 1);
        let (middle, y) = (area.x + area.width / 2, area.y + area.height / 2);
        let rule = if pen == Pen::Plain { "─" } else { "█" };
        for (x, colour) in [(middle - half, Color::Red), (middle, Color::Green)] {
            canvas.fill(Rect::new(x, y, half, 1), rule, colour.into());
        }
        let margin = score - self.reasons.threshold;
        let x = f64::from(middle) + f64::from(half) * margin / (margin.abs() + 4.0);
        let width = area.height.min(3);
        let mark = Rect::new(x as u16, y - width / 2, width, width);
        canvas.fill(mark, "█", self.tone.style());
    }

    fn curves(&self, area: Rect, canvas: &mut Canvas<'_>) {
        let Explanation {
            usual_speed, speed, ..
        } = &self.reasons.explanation;
        let top = usual_speed.iter().chain(speed).fold(1.0, |a, b| b.max(a));
        // In half rows, from the lowest.
        let highest = (2 * area.height).saturating_sub(1);
        let level = |curve: &[f64], column: u16| {
            let last = curve.len().checked_sub(1)?;
            let at = f64::from(column) / f64::from(area.width - 1) * last as f64;
            let (low, high) = (curve[at as usize], curve[(at as usize + 1).min(last)]);
            let value = low + (high - low) * at.fract();
            Some(((value / top * f64::from(highest)).round() as u16).min(highest))
        };
        for column in (0..area.width).filter(|_| area.height > 0) {
            let mut mark = |levels: std::ops::RangeInclusive<u16>, colour| {
                for level in levels {
                    canvas.dot(area.x + column, 2 * area.bottom() - 1 - level, colour);
                }
            };
            mark(0..=level(usual_speed, column).unwrap_or(0), Color::Blue);
            // Joined to the column before, so that a steep part is a line too.
            let ends = level(speed, column).zip(level(speed, column.saturating_sub(1)));
            if let Some((here, before)) = ends {
                mark(
                    here.min(before + 1)..=here.max(before.saturating_sub(1)),
                    Color::Yellow,
                );
            }
        }
    }
}
