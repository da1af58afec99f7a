//! A whole screen: a title, a body, and the keys that can be pressed.

use mousedyn_model::text::plain;
use ratatui::buffer::Buffer;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::field::{Field, Grid};
use super::layout::{right, row};
use super::pad::Pad;
use super::page::Page;
use super::picture::Picture;

/// Columns and rows.
pub const SMALLEST: (u16, u16) = (80, 24);

pub struct View<'a> {
    pub(crate) title: &'a str,
    /// Each key and what it does.
    pub(crate) keys: Vec<(&'static str, String)>,
    /// A few short facts beside a task's progress, such as the time that is left.
    pub(crate) facts: Vec<String>,
    pub(crate) body: Body<'a>,
}

pub enum Body<'a> {
    Page(Page),
    Field(Field),
    Pad(Pad),
    Picture(Picture<'a>),
}

impl View<'_> {
    pub fn render(&self, buffer: &mut Buffer) {
        let area = buffer.area;
        let (top, bottom) = (row(area, 0), row(area, area.height - 1));
        let title = Line::from(vec![" mousedyn  ".bold(), plain(self.title).into()]);
        title.gray().on_blue().render(top, buffer);
        let keys = self.keys.iter().flat_map(|(key, action)| {
            [
                " ".into(),
                (*key).bold().cyan(),
                format!(" {action} ").into(),
            ]
        });
        keys.collect::<Line>().render(bottom, buffer);
        let grid = Grid::new((area.width, area.height));
        let stage = grid.area();
        match &self.body {
            Body::Page(page) => page.render(stage, buffer),
            Body::Picture(picture) => picture.render(stage, buffer),
            Body::Pad(pad) => {
                pad.render(grid, buffer);
                let marks = "■".repeat(pad.clicked.unwrap_or(0));
                right(format!("  {marks} {} ", pad.label).bold(), top, buffer);
                right(pad.sign().bold(), bottom, buffer);
            }
            Body::Field(field) => {
                field.render(grid, buffer);
                let gauge = &field.gauge;
                let status = format!("  {} {} ", self.facts.join("  "), gauge.label);
                right(status.bold(), top, buffer);
                right(field.sign(), bottom, buffer);
            }
        }
    }
}
