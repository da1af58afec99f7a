//! What is seen is what counts.

use std::collections::BTreeSet;

use mousedyn_console::view::{Blocks, Colour, Grid, SMALLEST};
use mousedyn_model::movement::{Click, Point};
use mousedyn_model::task::{FIELD, Target};

use crate::samples::field;
use crate::{BLOCKS, draw};

fn sizes() -> impl Iterator<Item = (u16, u16)> {
    let columns = [
        SMALLEST.0, 71, 80, 81, 100, 128, 160, 210, 240, 320, 480, 640,
    ];
    let rows = [SMALLEST.1, 20, 22, 23, 24, 25, 37, 48, 65, 67, 90, 135, 180];
    (columns.into_iter()).flat_map(move |columns| rows.map(|rows| (columns, rows)))
}

/// One in every column and in every row that a target can stand in.
fn targets() -> impl Iterator<Item = Target> {
    (4..=76).map(|column| Target {
        centre: Point::new(f64::from(16 * column), f64::from(32 * (2 + column % 19))),
        click: Click::Single,
        is_start: false,
    })
}

#[test]
fn a_target_covers_every_hit_and_from_80x22_on_nothing_else() {
    for size in sizes() {
        let (grid, mut shapes) = (Grid::new(size), BTreeSet::new());
        let is_exact = size.0 >= 80 && size.1 >= 22;
        for target in targets() {
            let (centre, square) = (target.centre, grid.square(target.centre));
            shapes.insert((square.width, square.height));
            assert!(square.y > 0 && square.bottom() < size.1, "{size:?}");
            let offsets = [-40.0, -32.01, -32.0, -9.0, 0.0, 17.0, 31.99, 32.0, 40.0];
            for (x, y) in offsets.into_iter().flat_map(|x| offsets.map(|y| (x, y))) {
                let point = Point::new(centre.x + x, centre.y + y);
                let (column, half) = grid.dot(point);
                let is_on = square.contains(column, half / 2);
                let is_hit = target.contains(point);
                assert!(is_on == is_hit || is_on && !is_exact, "{size:?} {point:?}");
            }
        }
        assert!(shapes.len() == 1 || !is_exact, "{size:?}: {shapes:?}");
    }
}

#[test]
fn a_terminals_own_mouse_points_at_the_cell_that_it_is_on() {
    for grid in sizes().map(Grid::new) {
        let field = grid.area();
        let diagonal = (0..field.width).map(|x| (field.x + x, field.y + x % field.height));
        for (column, row) in diagonal {
            let share = grid.share(column, row);
            let (x, y) = grid.dot(Point::new(share.x * FIELD.x, share.y * FIELD.y));
            assert_eq!((x, y / 2), (column, row), "{field:?}");
        }
    }
}

#[test]
fn the_field_takes_two_thirds_of_a_large_screen() {
    for (columns, rows) in [(160, 50), (240, 67), (320, 90), (480, 135)] {
        let field = Grid::new((columns, rows)).area();
        assert!(
            3 * u32::from(field.width) * u32::from(field.height)
                >= 2 * u32::from(columns) * u32::from(rows)
        );
    }
}

#[test]
fn the_pointer_shows_everywhere_and_half_blocks_double_its_steps() {
    let target = targets().next().unwrap();
    for size in [(80, 22), (80, 25), (240, 67)] {
        for (blocks, steps) in [(Blocks::Halves, 2), (Blocks::Whole, 1)] {
            // From edge to edge, and through the target.
            let at = |y| Point::new(target.centre.x + 24.0, f64::from(y));
            let ys = (0..FIELD.y as u32).step_by(4);
            let mut seen =
                Vec::from_iter(ys.map(|y| draw(&field(Ok(target), at(y)), size, blocks)));
            seen.dedup();
            let rows = usize::from(Grid::new(size).area().height);
            assert_eq!(seen.len(), steps * rows, "{size:?} {blocks:?}");
        }
    }
}

#[test]
fn no_black_dims_a_target() {
    let target = targets().nth(30).unwrap();
    for (click, is_start) in [(Click::Single, true), (Click::Double, false)] {
        let target = Target {
            click,
            is_start,
            ..target
        };
        for blocks in BLOCKS {
            let canvas = draw(&field(Ok(target), Point::default()), (240, 67), blocks);
            let square = Grid::new((240, 67)).square(target.centre);
            let corner = canvas.rows[usize::from(square.y)][usize::from(square.x)].style;
            assert_ne!(corner.back, Colour::Black);
            assert_eq!(corner.front, corner.back);
        }
    }
}
