//! The seat that `try` has: any terminal, with the terminal's own mouse where evdev is closed.

use std::collections::VecDeque;
use std::io::{IsTerminal, Write, stdin, stdout};
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use crossterm::{cursor, execute, style, terminal};
use mousedyn_console::paint::{FRAME, Painter};
use mousedyn_console::view::{Blocks, Grid, fits};
use mousedyn_console::vt::palette as console_colours;
use mousedyn_console::wording;
use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Report, Seat, Signal, cannot};
use mousedyn_input::Pointers;
use mousedyn_model::device::Kind;
use mousedyn_system::clock;

use crate::console::palette;

pub struct Terminal {
    pub title: String,
    painter: Painter,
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
        let opened = Self {
            title: "try".to_owned(),
            painter: Painter::new(palette()),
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
            execute!(
                stdout(),
                terminal::EnterAlternateScreen,
                cursor::Hide,
                event::EnableMouseCapture
            )
        };
        enter().map_err(cannot("take over the terminal"))?;
        Ok(Some(opened))
    }

    /// Reads the terminal for one frame, stamping each event as it comes.
    fn collect(&mut self) -> std::io::Result<()> {
        let end = clock::now() + FRAME;
        while event::poll(Duration::from_secs_f64((end - clock::now()).max(0.0)))? {
            match event::read()? {
                event::Event::Resize(columns, rows) => self.size = (columns, rows),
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
            let view = wording::view(&self.title, screen, escape);
            let blocks = match self.is_console {
                true => Blocks::Whole,
                false => Blocks::Halves,
            };
            let bytes = self.painter.paint(&view, self.size, blocks)?;
            let drawn = stdout().write_all(bytes.as_bytes());
            drawn
                .and_then(|()| stdout().flush())
                .map_err(cannot("draw"))?;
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
        drop(execute!(
            stdout(),
            event::DisableMouseCapture,
            style::SetAttribute(style::Attribute::Reset),
            // For a console with no alternate screen.
            terminal::Clear(terminal::ClearType::All),
            cursor::MoveTo(0, 0),
            terminal::LeaveAlternateScreen,
            cursor::Show
        ));
        let _ = rustix::termios::tcflush(stdin(), rustix::termios::QueueSelector::IFlush);
        drop(terminal::disable_raw_mode());
    }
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
