//! What is drawn, on screens of every size.

mod geometry;
mod reasons;
mod samples;
mod words;

use mousedyn_console::view::{Blocks, Canvas};
use mousedyn_console::wording;
use mousedyn_flow::screen::{Escape, Screen};

const BLOCKS: [Blocks; 2] = [Blocks::Halves, Blocks::Whole];

fn draw(screen: &Screen, size: (u16, u16), blocks: Blocks) -> Canvas {
    wording::view("alice at login", screen, Escape::Code).render(size, blocks)
}

fn text(canvas: &Canvas) -> String {
    let rows = canvas.rows.iter();
    let rows = rows.map(|row| row.iter().map(|cell| cell.letter).collect::<String>());
    rows.collect::<Vec<_>>().join("\n")
}
