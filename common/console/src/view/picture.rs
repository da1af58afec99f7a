//! A verdict with its reasons. It holds a score, so no login ever shows it.

use mousedyn_flow::screen::Reasons;
use mousedyn_model::template::Explanation;

use super::canvas::Canvas;
use super::cell::{Colour, Style};
use super::grid::Grid;
use super::layout::Tone;
use super::pen::Pen;
use super::rect::Rect;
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
    pub(super) fn render(&self, stage: Rect, grid: Grid, canvas: &mut Canvas) {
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
        let area = &mut stage.centre(width, words + 4 * gap + chart);
        area.take(gap);
        for part in heading {
            let part = self.tone.style().line(&part);
            large.centre(&part, area.take(large.height()), canvas);
        }
        area.take(gap);
        let (scale, figures) = (area.take(line), area.take(line));
        if let Some(score) = self.reasons.score {
            self.scale(score, pen, scale, canvas);
            let words = format!("score {score:.1}, threshold {:.1}", self.reasons.threshold);
            pen.centre(&Style::PLAIN.line(&words), figures, canvas);
        }
        area.take(gap);
        let key = [
            Style::BOLD.line("Speed along the way   "),
            Colour::Blue.style().line("■■"),
            Style::PLAIN.line(" usual   "),
            Colour::Yellow.style().line("■■"),
            Style::PLAIN.line(" this time"),
        ];
        pen.left(&key.concat(), area.take(line), canvas);
        self.curves(area.take(chart), canvas);
        let (axis, explanation) = (area.take(line), &self.reasons.explanation);
        pen.left(&Style::PLAIN.line("0 s"), axis, canvas);
        let end = format!("{:.1} s", explanation.seconds);
        pen.right(&Style::PLAIN.line(&end), axis, canvas);
        area.take(gap);
        let title = match explanation.differences.is_empty() {
            true => "No difference stands out",
            false => "Differences, the plainest first",
        };
        pen.left(&Style::BOLD.line(title), area.take(line), canvas);
        for difference in explanation.differences.iter().take(DIFFERENCES.into()) {
            let words = format!("• {difference}");
            pen.left(&Style::PLAIN.line(&words), area.take(line), canvas);
        }
    }

    /// The threshold stands in the middle, and scores far from it crowd toward the ends.
    fn scale(&self, score: f64, pen: Pen, area: Rect, canvas: &mut Canvas) {
        let stranger = Colour::Red.style().line("someone else ");
        pen.left(&stranger, area, canvas);
        pen.right(&Colour::Green.style().line(" the owner"), area, canvas);
        let half = (area.width / 2).saturating_sub(pen.width(&stranger) + 1);
        let (middle, y) = (area.x + area.width / 2, area.y + area.height / 2);
        let rule = if pen == Pen::Plain { '─' } else { '█' };
        for (x, colour) in [(middle - half, Colour::Red), (middle, Colour::Green)] {
            canvas.fill(Rect::new(x, y, half, 1), rule, colour.style());
        }
        let margin = score - self.reasons.threshold;
        let x = f64::from(middle) + f64::from(half) * margin / (margin.abs() + 4.0);
        let width = area.height.min(3);
        let mark = Rect::new(x as u16, y - width / 2, width, width);
        canvas.fill(mark, '█', self.tone.style());
    }

    fn curves(&self, area: Rect, canvas: &mut Canvas) {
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
            mark(0..=level(usual_speed, column).unwrap_or(0), Colour::Blue);
            // Joined to the column before, so that a steep part is a line too.
            let ends = level(speed, column).zip(level(speed, column.saturating_sub(1)));
            if let Some((here, before)) = ends {
                mark(
                    here.min(before + 1)..=here.max(before.saturating_sub(1)),
                    Colour::Yellow,
                );
            }
        }
    }
}
