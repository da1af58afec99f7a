//! What a terminal window shows, worked out from the copy that script(1) keeps of its output.

/// In the guest.
pub const PATH: &str = "/tmp/mirror";

/// Follows a copy as it grows.
pub struct Mirror {
    parser: vt100::Parser,
    head: Vec<u8>,
    fed: usize,
}

impl Mirror {
    /// Takes the whole copy so far. `None` until script has written the terminal's size.
    pub fn follow<'a>(mirror: &'a mut Option<Self>, copy: &[u8]) -> Option<&'a Self> {
        let head = copy.split_inclusive(|&byte| byte == b'\n').next()?;
        mirror.take_if(|old| old.head != head || old.fed > copy.len());
        if mirror.is_none() {
            let text = str::from_utf8(head).ok()?;
            let number = |name| text.split_once(name)?.1.split('"').nth(1)?.parse().ok();
            *mirror = Some(Self {
                parser: vt100::Parser::new(number("LINES=")?, number("COLUMNS=")?, 0),
                head: head.to_vec(),
                fed: head.len(),
            });
        }
        let mirror = mirror.as_mut()?;
        mirror.parser.process(&copy[mirror.fed..]);
        mirror.fed = copy.len();
        Some(mirror)
    }

    /// Columns and rows.
    pub fn size(&self) -> (u16, u16) {
        let (rows, columns) = self.parser.screen().size();
        (columns, rows)
    }

    pub fn cells(&self) -> Vec<char> {
        let (columns, rows) = self.size();
        let letter = |row, column| {
            self.parser
                .screen()
                .cell(row, column)?
                .contents()
                .chars()
                .next()
        };
        let row = |row| (0..columns).map(move |column| letter(row, column).unwrap_or(' '));
        (0..rows).flat_map(row).collect()
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents().trim_end().to_owned()
    }
}
