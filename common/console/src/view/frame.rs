//! A whole screen: a title, a body in its frame, and the keys that can be pressed.

use mousedyn_flow::screen::Progress;

use super::bars;
use super::canvas::{Blocks, Canvas};
use super::cell::{Cell, Colour, Style};
use super::field::Field;
use super::grid::Grid;
use super::layout::Gauge;
use super::pad::Pad;
use super::page::Page;
use super::pen::Pen;
use super::picture::Picture;
use super::rect::Rect;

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
    /// Takes the screen's columns and rows.
    pub fn render(&self, size: (u16, u16), blocks: Blocks) -> Canvas {
        let (grid, mut drawn) = (Grid::new(size), Canvas::new(size, blocks));
        let canvas = &mut drawn;
        // The body comes last, since the pointer may lie on a bar.
        match &self.body {
            Body::Page(page) => page.render(self.around_words(grid, canvas), grid, canvas),
            Body::Picture(picture) => picture.render(self.around_words(grid, canvas), grid, canvas),
            Body::Pad(pad) => {
                let done = pad.clicked.unwrap_or(0);
                let gauge = Gauge {
                    label: pad.label.clone(),
                    progress: Progress { done, of: done },
                };
                self.around_task(&gauge, &Style::BOLD.line(pad.sign()), grid, canvas);
                pad.render(grid, canvas);
            }
            Body::Field(field) => {
                self.around_task(&field.gauge, &field.sign(), grid, canvas);
                field.render(grid, canvas);
            }
        }
        drawn
    }

    /// Gives the room that is left inside.
    fn around_words(&self, grid: Grid, canvas: &mut Canvas) -> Rect {
        bars::top(self.title, &self.facts, None, grid, canvas);
        bars::keys(&self.keys, grid.keys, grid, canvas);
        let mut stage = grid.stage();
        if stage.bottom() <= grid.area().bottom() {
            return stage;
        }
        let inside = stage.take(stage.height - 1);
        outline(inside, grid, canvas);
        inside
    }

    /// The sign stands below the frame, in its edge, or beside the keys, as there is room.
    fn around_task(&self, gauge: &Gauge, sign: &[Cell], grid: Grid, canvas: &mut Canvas) {
        bars::top(self.title, &self.facts, Some(gauge), grid, canvas);
        let space = [Style::PLAIN.cell(' ')];
        let sign = [&space, sign, &space].concat();
        let (mut below, mut keys) = (grid.stage(), grid.keys);
        let inside = below.take(grid.area().height);
        if below.height == 0 {
            Pen::Plain.right(&sign, keys, canvas);
            keys.width = keys.width.saturating_sub(Pen::Plain.width(&sign));
        } else {
            outline(inside, grid, canvas);
            let edge = below.take(1);
            let place = if below.height == 0 { edge } else { below };
            let pen = grid.heading_pen(canvas.blocks);
            let place = place.centre(pen.width(&sign), place.height);
            canvas.fill(place, ' ', Style::PLAIN);
            pen.left(&sign, place, canvas);
        }
        bars::keys(&self.keys, keys, grid, canvas);
    }
}

/// Continues the title bar around `inside`. With no room for sides, a line marks the lower edge.
fn outline(inside: Rect, grid: Grid, canvas: &mut Canvas) {
    let (window, style) = (grid.title, Colour::Blue.style());
    let side = inside.x - window.x;
    for x in [window.x, inside.right()] {
        canvas.fill(Rect::new(x, inside.y, side, inside.height), '█', style);
    }
    let edge = Rect::new(window.x, inside.bottom(), window.width, 1);
    canvas.fill(edge, if side > 0 { '█' } else { '─' }, style);
}

#[cfg(test)]
mod tests {
    use mousedyn_model::movement::Point;
    use mousedyn_model::secret::Button;

    use super::*;
    use crate::view::SMALLEST;

    const SIZES: [(u16, u16); 5] = [SMALLEST, (80, 22), (80, 25), (240, 67), (480, 135)];

    fn rows(title: &str, body: Body<'_>, size: (u16, u16), blocks: Blocks) -> Vec<String> {
        let view = View {
            title,
            keys: vec![
                ("Esc", "recovery code".into()),
                ("+ -", "pointer speed 125 %".into()),
            ],
            facts: vec!["2 tries left".into(), "14 s left".into()],
            body,
        };
        let rows = view.render(size, blocks).rows.into_iter();
        rows.map(|row| row.iter().map(|cell| cell.letter).collect())
            .collect()
    }

    fn field(done: usize, of: usize) -> Body<'static> {
        Body::Field(Field {
            target: Ok(Button::Start.target()),
            pointer: Point::new(600.0, 300.0),
            gauge: Gauge {
                label: format!("{done} of at most {of}"),
                progress: Progress { done, of },
            },
            hint: None,
        })
    }

    fn pad() -> Body<'static> {
        Body::Pad(Pad {
            pointer: Point::new(600.0, 300.0),
            clicked: None,
            label: "1 of 2".into(),
        })
    }

    #[test]
    fn the_facts_the_service_and_the_way_out_show_beside_a_name_of_any_length() {
        let long = format!("{}@example.org at sudo", "alice".repeat(40));
        for (size, title) in SIZES.iter().flat_map(|&s| [(s, "al at sudo"), (s, &long)]) {
            for blocks in [Blocks::Halves, Blocks::Whole] {
                for body in [field(11, 48), pad()] {
                    let text = rows(title, body, size, blocks).join("\n");
                    for words in ["2 tries left", "14 s left", "at sudo", "Esc recovery code"] {
                        assert!(text.contains(words), "no {words:?} in\n{text}");
                    }
                }
            }
        }
    }

    #[test]
    fn at_80_columns_the_speed_shows_and_a_long_gauge_shrinks_to_its_room() {
        for size in [(80, 22), (80, 25)] {
            let shown = |body| rows("alice at login", body, size, Blocks::Whole);
            assert!(shown(pad()).concat().contains("pointer speed 125 %"));
            let half = shown(field(24, 48));
            assert!(half.concat().contains("pointer speed 125 %"));
            assert!(
                half[0].ends_with("24 of at most 48 ■■■■■••••• "),
                "{half:?}"
            );
            assert!(shown(field(47, 48))[0].ends_with("■• "));
        }
    }

    #[test]
    fn numbered_choices_line_up_on_the_left() {
        for size in SIZES {
            let page = Page::new("Menu").line("1  Short").line("2  A longer one");
            let rows = rows("", Body::Page(page), size, Blocks::Whole);
            let column = |words| rows.iter().find_map(|row| row.find(words)).unwrap();
            assert_eq!(column("1  Short"), column("2  A longer"));
        }
    }

    #[test]
    fn a_page_loses_no_word_and_breaks_none() {
        let words: Vec<_> = (0..60).map(|n| format!("long-word{n}.")).collect();
        for size in SIZES {
            for blocks in [Blocks::Halves, Blocks::Whole] {
                let page = Page::new(words[..8].join(" ")).line(words[8..].join(" "));
                let text = rows("", Body::Page(page), size, blocks).join("\n");
                let lost = words.iter().find(|word| !text.contains(*word));
                assert_eq!(lost, None, "{text}");
            }
        }
    }
}
