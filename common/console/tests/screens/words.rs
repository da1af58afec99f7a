//! Every screen keeps its words, at every size.

use mousedyn_console::paint::{Painter, Palette};
use mousedyn_console::view::{Blocks, SMALLEST, Style};
use mousedyn_console::wording;
use mousedyn_flow::screen::{Escape, Screen};

use crate::{BLOCKS, draw, samples, text};

const SIZES: [(u16, u16); 8] = [
    SMALLEST,
    (80, 22),
    (80, 25),
    (128, 48),
    (200, 60),
    (240, 67),
    (400, 120),
    (480, 135),
];

#[test]
fn no_size_loses_or_breaks_a_word_between_the_bars() {
    let words = |text: &str| {
        let words = text.split(|letter: char| !letter.is_ascii_graphic());
        Vec::from_iter(words.filter(|word| word.len() > 2).map(str::to_owned))
    };
    for (name, screen) in samples::all() {
        let whole = text(&draw(&screen, (160, 50), Blocks::Whole));
        let rows = Vec::from_iter(whole.trim().lines());
        let body = rows[1..rows.len() - 1].join("\n");
        assert!(!words(&body).is_empty(), "{name}");
        for size in SIZES {
            for blocks in BLOCKS {
                let shown = words(&text(&draw(&screen, size, blocks)));
                let lost = words(&body).into_iter().find(|word| !shown.contains(word));
                assert_eq!(lost, None, "{name} at {size:?} with {blocks:?}");
            }
        }
    }
}

#[test]
fn a_font_without_half_blocks_is_sent_only_what_it_has() {
    for (name, screen) in samples::all() {
        for size in SIZES {
            let text = text(&draw(&screen, size, Blocks::Whole));
            let is_odd = |letter: &char| !letter.is_ascii() && !"█░▒•■─".contains(*letter);
            assert_eq!(text.chars().find(is_odd), None, "{name} at {size:?}");
        }
    }
}

#[test]
fn a_heading_grows_with_the_screen() {
    for blocks in BLOCKS {
        let width = |size: (u16, u16)| {
            let canvas = draw(&Screen::Checking, size, blocks);
            let is_inked = |x: &u16| {
                let middle = size.1 / 3..size.1 * 2 / 3;
                let cells = middle.map(|y| canvas.rows[usize::from(y)][usize::from(*x)]);
                (cells.into_iter())
                    .any(|cell| cell.letter != ' ' || cell.style.is_bold || cell.style.is_reversed)
            };
            let inked = (size.0 / 4..size.0 * 3 / 4).filter(is_inked).count();
            inked as f64 / f64::from(size.0)
        };
        for size in [(240, 67), (480, 135)] {
            assert!(width(size) >= width((80, 25)), "{size:?}");
        }
    }
}

#[test]
fn a_screen_that_is_too_small_is_refused_with_the_size_that_is_needed() {
    let view = wording::view("", &Screen::Checking, Escape::Code);
    let paint = |size| Painter::new(Palette::Colours).paint(&view, size, Blocks::Whole);
    let (columns, rows) = SMALLEST;
    assert!(paint(SMALLEST).is_ok());
    for size in [(columns - 1, rows), (columns, rows - 1), (0, 0)] {
        let error = paint(size).unwrap_err().to_string();
        assert!(error.ends_with(&format!("needs {columns} and {rows}")));
    }
}

#[test]
fn only_changes_are_sent_until_the_screen_is_forgotten() {
    let view = wording::view("", &Screen::Checking, Escape::Code);
    let mut painter = Painter::new(Palette::Colours);
    let paint = |painter: &mut Painter| painter.paint(&view, (80, 25), Blocks::Whole).unwrap();
    let first = paint(&mut painter);
    assert_eq!(paint(&mut painter), "");
    painter.forget();
    assert_eq!(paint(&mut painter), first);
}

#[test]
fn wide_letters_leave_nothing_behind_when_they_move_or_go() {
    let titles = [
        "田中 at su",
        "a田中 at su",
        "田a中",
        "abcdef",
        &"中".repeat(90),
        "",
    ];
    let show = |titles: &[&str]| {
        let (mut painter, mut terminal) =
            (Painter::new(Palette::Colours), vt100::Parser::default());
        for title in titles {
            let view = wording::view(title, &Screen::Checking, Escape::Code);
            terminal.process(
                painter
                    .paint(&view, (80, 24), Blocks::Whole)
                    .unwrap()
                    .as_bytes(),
            );
        }
        terminal.screen().clone()
    };
    for (first, second) in titles.iter().flat_map(|a| titles.map(|b| (*a, b))) {
        let cells = |titles: &[&str]| Vec::from_iter(show(titles).rows_formatted(0, 80));
        assert_eq!(
            cells(&[first, second]),
            cells(&[second]),
            "{first} {second}"
        );
    }
    assert!(show(&titles[..2]).contents().contains("a田中 at su"));
}

#[test]
fn no_letter_of_a_name_acts_on_the_terminal_or_goes_unseen() {
    let line = Style::PLAIN.line("a\x1b\u{200b}\u{301}田");
    assert_eq!(
        String::from_iter(line.iter().map(|cell| cell.letter)),
        "a???田"
    );
}
