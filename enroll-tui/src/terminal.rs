//! The seat that `try` has: any terminal, with the terminal's own mouse where evdev is closed.

use std::collections::VecDeque;
use std::io::{IsTerminal, Write, stdin, stdout};
use std::time::Duration;

use mousedyn_console::paint::{FRAME, Palette};
use mousedyn_console::view::{Blocks, Cell, Grid, fits};
use mousedyn_console::vt::palette as console_colours;
use mousedyn_console::wording;
use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Report, Seat, Signal, cannot};
use mousedyn_input::Pointers;
use mousedyn_model::device::Kind;
use mousedyn_system::clock;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::crossterm::{cursor, execute, terminal};
use ratatui::style::{Color, Modifier};
use ratatui::{DefaultTerminal, buffer};

use crate::console::palette;

/// For a console with no alternate screen.
const CLEAR: terminal::Clear = terminal::Clear(terminal::ClearType::All);

pub struct Terminal {
    pub title: String,
    screen: DefaultTerminal,
    size: (u16, u16),
    /// Linux's own console has dull colours, and its font may lack half blocks.
    is_console: bool,
    pointers: Option<Pointers>,
    events: VecDeque<Event>,
}

impl Terminal {
    /// `None` where there is no terminal, or one too small for the task.
    pub fn open(pointers: Option<Pointers>) -> Result<Option<Self>, Error> {
        let size = terminal::window_size().map_or((0, 0), |size| (size.columns, size.rows));
        let is_large = fits(size).is_ok();
        if !(stdin().is_terminal() && stdout().is_terminal() && is_large) {
            return Ok(None);
        }
        let screen = DefaultTerminal::new(CrosstermBackend::new(stdout()));
        let opened = Self {
            title: "try".to_owned(),
            screen: screen.map_err(cannot("size the terminal"))?,
            size,
            is_console: std::env::var_os("TERM").is_some_and(|term| term == "linux"),
            pointers,
            events: VecDeque::new(),
        };
        let enter = || {
            terminal::enable_raw_mode()?;
            if opened.is_console {
                stdout().write_all(console_colours::ours().as_bytes())?;
            }
            let (screen, mouse) = (terminal::EnterAlternateScreen, event::EnableMouseCapture);
            execute!(stdout(), screen, CLEAR, mouse)
        };
        enter().map_err(cannot("take over the terminal"))?;
        Ok(Some(opened))
    }

    fn draw(&mut self, screen: &Screen, escape: Escape) -> Result<(), Error> {
        let (view, palette) = (wording::view(&self.title, screen, escape), palette());
        let blocks = match self.is_console {
            true => Blocks::Whole,
            false => Blocks::Halves,
        };
        let drawn = self.screen.draw(|frame| {
            self.size = frame.area().as_size().into();
            if fits(self.size).is_ok() {
                let cells = view.render(self.size, blocks).rows.into_iter().flatten();
                frame.buffer_mut().content = cells.map(|cell| convert(cell, palette)).collect();
            }
        });
        drawn.map_err(cannot("draw"))?;
        fits(self.size)
    }

    /// Reads the terminal for one frame, stamping each event as it comes.
    fn collect(&mut self) -> std::io::Result<()> {
        let end = clock::now() + FRAME;
        while event::poll(Duration::from_secs_f64((end - clock::now()).max(0.0)))? {
            match event::read()? {
                event::Event::Mouse(mouse) => self.mouse(mouse),
                event::Event::Key(key) => self.events.extend(self::key(key).map(Event::Key)),
                _ => {}
            }
        }
        let reports = self.pointers.iter().flat_map(Pointers::take);
        self.events.extend(reports.map(Event::Pointer));
        Ok(())
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let place = Signal::Place(Grid::new(self.size).share(mouse.column, mouse.row));
        let button = match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Signal::Button { is_down: true }),
            MouseEventKind::Up(MouseButton::Left) => Some(Signal::Button { is_down: false }),
            _ => None,
        };
        let report = |signal| Report {
            device: u32::MAX,
            kind: Kind::Tablet,
            time: clock::now(),
            signal,
        };
        let signals = [place].into_iter().chain(button);
        self.events.extend(signals.map(report).map(Event::Pointer));
    }
}

impl Seat for Terminal {
    fn now(&self) -> f64 {
        clock::now()
    }

    fn devices(&self) -> Vec<Device> {
        self.pointers.iter().flat_map(Pointers::devices).collect()
    }

    fn next(
        &mut self,
        screen: &Screen,
        escape: Escape,
        until: f64,
    ) -> Result<Option<Event>, Error> {
        while self.events.is_empty() {
            self.draw(screen, escape)?;
            self.collect().map_err(cannot("read the terminal"))?;
            if clock::now() >= until {
                break;
            }
        }
        Ok(self.events.pop_front())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.is_console {
            drop(stdout().write_all(console_colours::USUAL.as_bytes()));
        }
        let (mouse, home) = (event::DisableMouseCapture, cursor::MoveTo(0, 0));
        drop(execute!(stdout(), mouse, CLEAR, home));
        let _ = rustix::termios::tcflush(stdin(), rustix::termios::QueueSelector::IFlush);
        ratatui::restore();
    }
}

fn convert(Cell { letter, style }: Cell, palette: Palette) -> buffer::Cell {
    let mut cell = buffer::Cell::EMPTY;
    cell.set_char(letter);
    cell.modifier.set(Modifier::BOLD, style.is_bold);
    cell.modifier.set(Modifier::REVERSED, style.is_reversed);
    if palette == Palette::Colours {
        // On Linux's console a colour by number ends bold, unless it is one of the bright eight.
        cell.fg = Color::Indexed(style.front as u8 + 8 * u8::from(style.is_bold));
        cell.bg = Color::Indexed(style.back as u8);
    }
    cell
}

fn key(key: event::KeyEvent) -> Option<Key> {
    match key.code {
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => Some(Key::Interrupt),
        KeyCode::Char(character) => Some(Key::Character(character)),
        KeyCode::Enter => Some(Key::Enter),
        KeyCode::Esc => Some(Key::Escape),
        _ => None,
    }
}
