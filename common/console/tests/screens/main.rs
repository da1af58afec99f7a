//! What is drawn, on screens of every size.

mod geometry;
mod reasons;
mod samples;
mod words;

use mousedyn_console::view::Blocks;
use mousedyn_console::wording;
use mousedyn_flow::screen::{Escape, Screen};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

const BLOCKS: [Blocks; 2] = [Blocks::Halves, Blocks::Whole];

fn draw(screen: &Screen, (columns, rows): (u16, u16), blocks: Blocks) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
    wording::view("alice at login", screen, Escape::Code).render(&mut buffer, blocks);
    buffer
}

fn text(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.into());
    let rows = rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
    rows.collect::<Vec<_>>().join("\n")
}
