//! Where the task is shown: on the caller's console, in its window, or on a spare console. Each
//! that fails gives way to the next, and after the last the caller itself asks for a code.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;

use mousedyn_console::surface::Site;
use mousedyn_console::vt::{self, Borrowed, NotLocal, Vt};
use mousedyn_console::window::{Proof, Window};
use mousedyn_flow::host::Place;
use mousedyn_flow::login::Asker;
use mousedyn_flow::seat::{Error, cannot};
use mousedyn_pamd::doors::Way;

use crate::announced::Loan;
use crate::caller::Caller;
use crate::channel::Channel;
use crate::process;

const REMOTE: &str = "this is a remote session";

pub struct Ladder<'a> {
    channel: &'a Channel,
    /// Those that are left, the best first.
    rungs: VecDeque<Rung>,
    /// Why the latest rung could not be used.
    why: String,
    /// False where the screen may ask for a code, and never for the hand.
    may_show_task: bool,
    /// Whether a job that is not in front stops until it is, as a command's does.
    waits_for_front: bool,
    proof: Option<Proof>,
    /// Kept from the first screen to [`Self::leave`], so that the screen switches only once.
    spare: Option<(Borrowed, Loan<'a>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rung {
    Console(u16),
    Window,
    Spare,
}

impl<'a> Ladder<'a> {
    pub fn new(channel: &'a Channel, caller: &Caller) -> Self {
        let (mut rungs, mut why) = (VecDeque::new(), String::new());
        for rung in candidates(caller) {
            match rung {
                Ok(rung) => rungs.push_back(rung),
                Err(reason) => why = reason,
            }
        }
        // A locker that ssh has left behind can ask for a code nowhere else.
        let is_stranded = rungs.is_empty()
            && caller.is_in_remote_session()
            && !caller.is_remote()
            && matches!(caller.way, Some(Way::Locker | Way::Login))
            && !caller.is_behind_another_user();
        rungs.extend(is_stranded.then_some(Rung::Spare));
        Self {
            channel,
            rungs,
            why,
            may_show_task: !is_stranded,
            waits_for_front: caller.way == Some(Way::Terminal),
            proof: None,
            spare: None,
        }
    }

    pub fn place(&self) -> Result<Place, String> {
        match self.rungs.front().filter(|_| self.may_show_task) {
            Some(Rung::Console(_)) => Ok(Place::Console),
            Some(Rung::Window) => Ok(Place::Window),
            Some(Rung::Spare) => Ok(Place::Spare),
            None => Err(self.why.clone()),
        }
    }

    pub fn console(&self) -> Option<u16> {
        match self.rungs.front()? {
            Rung::Console(number) => Some(*number),
            Rung::Window | Rung::Spare => None,
        }
    }

    pub fn is_on_spare(&self) -> bool {
        self.rungs.front() == Some(&Rung::Spare)
    }

    pub fn borrowed(&self) -> Option<&Borrowed> {
        self.spare.as_ref().map(|(borrowed, _)| borrowed)
    }

    /// Takes the first rung that works. A challenge is given up once `hang_up` is readable.
    pub fn site(&mut self, hang_up: &OwnedFd) -> Result<(Site, Option<Loan<'a>>), Error> {
        loop {
            let Some(&rung) = self.rungs.front() else {
                let why = std::io::Error::other(self.why.clone());
                return Err(cannot("use this machine's own screen")(why));
            };
            match self.take(rung, hang_up) {
                Ok(site) => return Ok(site),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                // Someone is at the terminal, and may be far away.
                Err(answer @ (Error::Escaped | Error::Unproven(_))) => {
                    self.give_up(&answer);
                    return Err(answer);
                }
                Err(why) if self.rungs.len() == 1 => {
                    self.give_up(&why);
                    return Err(why);
                }
                Err(_) => drop(self.rungs.pop_front()),
            }
        }
    }

    /// Only the caller's own prompt is left afterwards.
    pub fn give_up(&mut self, why: &dyn std::error::Error) {
        (self.rungs, self.why) = (VecDeque::new(), why.to_string());
        self.leave();
    }

    /// Gives the screen back.
    pub fn leave(&mut self) {
        self.spare = None;
    }

    fn take(&mut self, rung: Rung, hang_up: &OwnedFd) -> Result<(Site, Option<Loan<'a>>), Error> {
        match rung {
            Rung::Console(number) => {
                let find = || Vt::on_screen(number).map_err(std::io::Error::other);
                let vt = find().map_err(cannot("use the console"))?;
                process::come_to_front(vt.tty(), self.waits_for_front)?;
                let loan = Loan::of_console(self.channel, number as u8);
                Ok((Site::Console(vt), Some(loan)))
            }
            Rung::Window => {
                process::come_to_front(&Window::find()?, self.waits_for_front)?;
                let loan = Loan::of_console(self.channel, 0);
                let window = Window::open()?;
                let proof = self.proof.map_or_else(|| window.prove(hang_up), Ok)?;
                Ok((Site::Window(window, *self.proof.insert(proof)), Some(loan)))
            }
            Rung::Spare => {
                let (borrowed, _) = match &mut self.spare {
                    Some(spare) => spare,
                    none => {
                        let loan = Loan::of_screen(self.channel);
                        none.insert((Borrowed::new()?, loan))
                    }
                };
                Ok((Site::Console(borrowed.vt()?), None))
            }
        }
    }
}

/// Each rung in its order, or why it is not to be had.
fn candidates(caller: &Caller) -> Vec<Result<Rung, String>> {
    if caller.is_remote() {
        return vec![Err(REMOTE.to_owned())];
    }
    let own = caller.process.as_ref().and_then(|process| process.console);
    let console = match own {
        _ if caller.is_parent => Vt::find(),
        Some(number) if caller.asker != Asker::Rehearsal => Vt::on_screen(number),
        _ => Err(NotLocal::NoTerminal),
    };
    if let Err(serial @ NotLocal::Serial) = console {
        return vec![Err(serial.to_string())];
    }
    let console = console.map(|vt| Rung::Console(vt.number()));
    // A locker covers the window that it was started from.
    let has_window = caller.is_parent && caller.way != Some(Way::Locker);
    let window = has_window.then(|| {
        Window::find()
            .map(|_| Rung::Window)
            .map_err(|why| why.to_string())
    });
    let spare = match () {
        () if caller.has_remote_host => Err("this is a remote display"),
        () if caller.is_behind_another_user() => Err("another user's session is on the screen"),
        () if !vt::are_shown() => Err("this kernel shows no console to switch to"),
        () => Ok(Rung::Spare),
    };
    let (console, spare) = (
        console.map_err(|why| why.to_string()),
        spare.map_err(str::to_owned),
    );
    let rungs = match caller.way {
        // Only a challenge can show that such a terminal is being used from here.
        _ if caller.is_in_remote_session() => [window, Some(Err(REMOTE.to_owned())), None],
        // A greeter cannot ask for a code, and polkit's clients leave their terminal at any moment.
        Some(Way::Greeter | Way::Gdm | Way::Polkit) => [Some(spare), Some(console), window],
        _ => [Some(console), window, Some(spare)],
    };
    rungs.into_iter().flatten().collect()
}
