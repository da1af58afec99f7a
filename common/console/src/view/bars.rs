//! The bar above, with the title and the progress, and the one below, with the keys.

use mousedyn_flow::screen::Progress;
use mousedyn_model::text::plain;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use super::grid::Grid;
use super::layout::Gauge;

/// A gauge with room for fewer marks than these tells nothing.
const FEWEST_MARKS: usize = 4;

/// Where room is short, the marks give way first, then the label, and last the title's middle.
/// The facts always stay.
pub fn top(
    title: &str,
    facts: &[String],
    gauge: Option<&Gauge>,
    grid: Grid,
    canvas: &mut Canvas<'_>,
) {
    let (pen, bar) = (grid.text_pen(canvas.blocks), grid.title);
    let named = |title: String| Line::from(vec![" mousedyn  ".bold(), title.into()]);
    let status = |label: &str, Progress { done, of }| {
        let mut spans: Vec<Span<'_>> = facts.iter().map(|f| format!("  {f}").into()).collect();
        spans.extend((!label.is_empty()).then(|| format!("  {label}").bold()));
        spans.extend((of > 0).then(|| format!(" {}", "■".repeat(done)).bold()));
        spans.extend(["•".repeat(of - done).into(), " ".into()]);
        Line::from(spans)
    };
    let letters: Vec<_> = plain(title).chars().collect();
    let mut left = named(letters.iter().collect());
    let room = |left: &Line<'_>, right: &Line<'_>| {
        (bar.width).checked_sub(pen.width(left).saturating_add(pen.width(right)))
    };
    let none = Progress { done: 0, of: 0 };
    let mut right = status("", none);
    if let Some(gauge) = gauge
        && let Some(spare) = room(&left, &status(&gauge.label, none))
    {
        let mark = pen.width(&"■■".into()) - pen.width(&"■".into());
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
    canvas.fill(bar, " ", Style::new().gray().on_blue());
    pen.left(&left, bar, canvas);
    pen.right(&right, bar, canvas);
}

/// Keys that do not fit into `bar` are left out whole, from the last, but never the first.
pub fn keys(keys: &[(&str, String)], bar: Rect, grid: Grid, canvas: &mut Canvas<'_>) {
    let pen = grid.text_pen(canvas.blocks);
    let told = |count: usize| {
        let spans = keys[..count].iter().flat_map(|(key, action)| {
            let action = format!(" {action} ");
            [" ".into(), (*key).bold().cyan(), action.into()]
        });
        spans.collect::<Line<'_>>()
    };
    let fits = |count: &usize| pen.width(&told(*count)) <= bar.width + 1;
    let line = told((1..=keys.len()).rfind(fits).unwrap_or(keys.len().min(1)));
    match bar == grid.keys {
        true => pen.centre(&line, bar, canvas),
        false => pen.left(&line, bar, canvas),
    }
}
