//! A letter on the screen, and how it looks.

use unicode_width::UnicodeWidthChar;

/// The eight colours that every console has, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Black,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    Gray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub front: Colour,
    pub back: Colour,
    pub is_bold: bool,
    /// The two colours change places, which shows on a screen without colours too.
    pub is_reversed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub letter: char,
    pub style: Style,
}

pub type Line = Vec<Cell>;

impl Colour {
    pub const fn on(self, back: Self) -> Style {
        Style {
            front: self,
            back,
            is_bold: false,
            is_reversed: false,
        }
    }

    pub const fn style(self) -> Style {
        self.on(Self::Black)
    }
}

impl Style {
    pub const PLAIN: Self = Colour::Gray.style();
    pub const BOLD: Self = Self::PLAIN.bold();

    pub const fn bold(mut self) -> Self {
        self.is_bold = true;
        self
    }

    pub const fn reversed(mut self) -> Self {
        self.is_reversed = true;
        self
    }

    /// A character that takes no column of its own, as a control character, shows as `?`.
    pub fn cell(self, letter: char) -> Cell {
        let letter = if letter.width() > Some(0) {
            letter
        } else {
            '?'
        };
        Cell {
            letter,
            style: self,
        }
    }

    pub fn line(self, text: &str) -> Line {
        text.chars().map(|letter| self.cell(letter)).collect()
    }
}

impl Cell {
    /// A wide letter covers the next cell too.
    pub fn columns(self) -> u16 {
        1 + u16::from(self.letter.width() > Some(1))
    }
}
