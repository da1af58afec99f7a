//! Which pointer is in hand. Until it has clicked, and while it is unplugged, another can take
//! its place.

use mousedyn_model::device::Kind;

use super::picker::Picker;
use crate::seat::{Event, Report, is_down};

pub(crate) struct Choice {
    picker: Picker,
    /// Those that may take over.
    kinds: Vec<Kind>,
    in_hand: Option<u32>,
    is_open: bool,
    /// The report with which another pointer was picked, until it is taken in hand.
    picked: Option<Report>,
}

impl Choice {
    pub fn new(began: f64) -> Self {
        Self {
            picker: Picker::new(began),
            kinds: Vec::new(),
            in_hand: None,
            is_open: true,
            picked: None,
        }
    }

    /// Whether another pointer takes over with this event from one that is in hand.
    pub fn feed(&mut self, event: Event) -> bool {
        let report = match event {
            Event::Pointer(report) => report,
            // A hand that types may brush a touchpad.
            Event::Stroke { .. } => {
                self.is_open = false;
                return false;
            }
            Event::Key(_) | Event::Gaze { .. } => return false,
        };
        let is_deliberate = self.picker.feed(report);
        let may_take_over = match self.in_hand {
            None => true,
            Some(own) if own == report.device => {
                self.is_open &= is_down(report.signal) != Some(true);
                false
            }
            Some(_) => self.is_open && self.kinds.contains(&report.kind),
        };
        if is_deliberate && may_take_over {
            self.picked = Some(report);
        }
        self.is_contested()
    }

    pub fn is_contested(&self) -> bool {
        self.in_hand.is_some() && self.picked.is_some()
    }

    /// Gives the report with which a pointer was picked. None is in hand afterwards.
    pub fn take(&mut self) -> Option<Report> {
        self.let_go();
        self.picked.take()
    }

    pub fn let_go(&mut self) {
        self.in_hand = None;
    }

    /// Pointers of these kinds can still take over.
    pub fn hold(&mut self, device: u32, kinds: &[Kind]) {
        self.kinds = kinds.to_vec();
        self.reopen(device);
    }

    /// For a pointer that has gone, or has come back under a new number.
    pub fn reopen(&mut self, device: u32) {
        (self.in_hand, self.is_open) = (Some(device), true);
    }

    /// From now on the pointer in hand stays, even while it is unplugged.
    pub fn close(&mut self) {
        self.kinds.clear();
    }
}
