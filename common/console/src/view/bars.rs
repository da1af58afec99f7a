//! The bar above, with the title and the progress, and the one below, with the keys.

use mousedyn_flow::screen::Progress;
use mousedyn_model::text::plain;

use super::canvas::Canvas;
use super::cell::{Colour, Line, Style};
use super::grid::Grid;
use super::layout::Gauge;
use super::rect::Rect;

/// A gauge with room for fewer marks than these tells nothing.
const FEWEST_MARKS: usize = 4;

/// Where room is short, the marks give way first, then the label, and last the title's middle.
/// The facts always stay.
pub fn top(title: &str, facts: &[String], gauge: Option<&Gauge>, grid: Grid, canvas: &mut Canvas) {
    let (pen, bar) = (grid.text_pen(canvas.blocks), grid.title);
    let named =
        |title: String| [Style::BOLD.line(" mousedyn  "), Style::PLAIN.line(&title)].concat();
    let status = |label: &str, Progress { done, of }| {
        let facts = String::from_iter(facts.iter().map(|fact| format!("  {fact}")));
        let before = if label.is_empty() { "" } else { "  " };
        let between = if of > 0 { " " } else { "" };
        let reached = Style::BOLD.line(&[before, label, between, &"■".repeat(done)].concat());
        let left = Style::PLAIN.line(&("•".repeat(of - done) + " "));
        [Style::PLAIN.line(&facts), reached, left].concat()
    };
    let letters: Vec<_> = plain(title).chars().collect();
    let mut left = named(letters.iter().collect());
    let room = |left: &Line, right: &Line| {
        (bar.width).checked_sub(pen.width(left).saturating_add(pen.width(right)))
    };
    let none = Progress { done: 0, of: 0 };
    let mut right = status("", none);
    if let Some(gauge) = gauge
        && let Some(spare) = room(&left, &status(&gauge.label, none))
    {
        let mark = pen.width(&Style::BOLD.line("■■")) - pen.width(&Style::BOLD.line("■"));
        let marks = usize::from(spare / mark).saturating_sub(1);
        let shown = (marks >= FEWEST_MARKS).then(|| gauge.within(marks));
        right = status(&gauge.label, shown.unwrap_or(none));
    }
    // The title ends with the service that asks, which must be seen.
    let mut kept = letters.len().min(bar.width.into());
    while room(&left, &right).is_none() && kept > 0 {
        kept -= 1;
        let (start, end) = (&letters[..kept / 2], letters.len() - kept.div_ceil(2));
        left = named(
            [start, &['.'; 3], &letters[end..]]
                .concat()
                .iter()
                .collect(),
        );
    }
    canvas.fill(bar, ' ', Colour::Gray.on(Colour::Blue));
    pen.left(&left, bar, canvas);
    pen.right(&right, bar, canvas);
}

/// Keys that do not fit into `bar` are left out whole, from the last, but never the first.
pub fn keys(keys: &[(&str, String)], bar: Rect, grid: Grid, canvas: &mut Canvas) {
    let pen = grid.text_pen(canvas.blocks);
    let told = |count: usize| {
        let parts = keys[..count].iter().flat_map(|(key, action)| {
            let key = Colour::Cyan.style().bold().line(&format!(" {key}"));
            [key, Style::PLAIN.line(&format!(" {action} "))].concat()
        });
        Line::from_iter(parts)
    };
    let fits = |count: &usize| pen.width(&told(*count)) <= bar.width + 1;
    let line = told((1..=keys.len()).rfind(fits).unwrap_or(keys.len().min(1)));
    match bar == grid.keys {
        true => pen.centre(&line, bar, canvas),
        false => pen.left(&line, bar, canvas),
    }
}
