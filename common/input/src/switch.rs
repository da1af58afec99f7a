//! A button's contact, which bounces when it is worn.

use mousedyn_model::report::Signal;

/// No finger lets go and presses again within this many seconds.
const BOUNCE: f64 = 0.02;

/// Believes a press at once, and a release only when no press follows it.
pub struct Switch {
    can_bounce: bool,
    is_down: bool,
    released: Option<f64>,
    /// What came after a release that is still in doubt.
    behind: Vec<(f64, Signal)>,
}

impl Switch {
    pub fn new(can_bounce: bool) -> Self {
        Self {
            can_bounce,
            is_down: false,
            released: None,
            behind: Vec::new(),
        }
    }

    /// Passes on every signal, in order, less the bounces.
    pub fn feed(&mut self, time: f64, signal: Signal, signals: &mut Vec<(f64, Signal)>) {
        self.settle(time, signals);
        match (signal, self.released) {
            _ if !self.can_bounce => signals.push((time, signal)),
            (Signal::Button { is_down: true }, Some(_)) => {
                self.released = None;
                signals.append(&mut self.behind);
            }
            (Signal::Button { is_down: true }, None) if !self.is_down => {
                self.is_down = true;
                signals.push((time, signal));
            }
            (Signal::Button { is_down: false }, None) if self.is_down => self.released = Some(time),
            (Signal::Button { .. }, _) => {}
            (_, Some(_)) => self.behind.push((time, signal)),
            (_, None) => signals.push((time, signal)),
        }
    }

    pub fn due(&self) -> Option<f64> {
        self.released.map(|time| time + BOUNCE)
    }

    pub fn settle(&mut self, now: f64, signals: &mut Vec<(f64, Signal)>) {
        if let Some(time) = self.released.take_if(|time| now >= *time + BOUNCE) {
            self.is_down = false;
            signals.push((time, Signal::Button { is_down: false }));
            signals.append(&mut self.behind);
        }
    }
}
