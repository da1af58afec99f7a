//! Where a caller's task can be shown.

use mousedyn_console::vt::{self, NotLocal, Vt};
use mousedyn_console::window::Window;
use mousedyn_flow::host::Place;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_protocol::Parties;
use mousedyn_system::logind::{Logind, Session};
use mousedyn_system::peer::{self, Home};

use crate::channel::Channel;

const OTHERS: &str = "another session is on the screen";

/// `uid` is that of whoever is to be authenticated.
pub fn find(channel: &Channel, parties: &Parties, uid: u32) -> Result<Place, String> {
    let way = doors::way(&parties.service);
    if !channel.is_root() || way.is_some_and(Way::is_locker) {
        let home = channel.identity().map_err(|error| error.to_string())?.home;
        return spare(|front| check_locker(front, &home, uid));
    }
    if matches!(way, Some(Way::Greeter | Way::Gdm)) {
        if !matches!(&*parties.host, "" | "localhost") {
            return Err("this is a remote display".to_owned());
        }
        return spare(|front| match front {
            // A greeter that is not on this screen is on another seat's, or far away.
            Some(session) if session.uid != uid || way == Some(Way::Greeter) => Err(OTHERS),
            None if way == Some(Way::Gdm) => Err("gdm's greeter cannot leave the screen"),
            _ => Ok(()),
        });
    }
    let found = match Vt::find() {
        Err(NotLocal::Pty) => Window::check().map(|()| Place::Window),
        Err(NotLocal::NoTerminal) if way == Some(Way::Polkit) && !peer::is_under_ssh() => {
            return spare(|front| front.map(drop).ok_or("no session is on the screen"));
        }
        other => other.map(|_| Place::Console),
    };
    found.map_err(|why| why.to_string())
}

/// `check` gets the user's session that is on the screen, which is none at a greeter.
fn spare(
    check: impl FnOnce(Option<&Session>) -> Result<(), &'static str>,
) -> Result<Place, String> {
    if !vt::are_shown() {
        return Err("this kernel shows no console to switch to".to_owned());
    }
    let front = Logind::default().in_front().map_err(|e| e.to_string())?;
    check(front.as_ref())?;
    Ok(Place::Spare)
}

/// Desktops start their lockers from the user's service manager, where an ssh session can start
/// programs too. That is why the screen says who is asking, and waits for a yes.
fn check_locker(front: Option<&Session>, home: &Home, uid: u32) -> Result<(), &'static str> {
    let front = front.filter(|session| session.uid == uid).ok_or(OTHERS)?;
    match home {
        Home::Session(id) if *id == front.id => Ok(()),
        Home::Manager(owner) if *owner == uid => Ok(()),
        _ => Err("the program is not part of the session on the screen"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locker_must_belong_to_the_users_session_on_the_screen() {
        let front = Session {
            id: "2".to_owned(),
            uid: 1000,
            began: 0.0,
            is_desktop: true,
            is_locked: true,
        };
        let may = |front, home, uid| check_locker(front, &home, uid).is_ok();
        let session = |id: &str| Home::Session(id.to_owned());
        assert!(may(Some(&front), session("2"), 1000));
        assert!(may(Some(&front), Home::Manager(1000), 1000));
        assert!(!may(Some(&front), session("7"), 1000));
        assert!(!may(Some(&front), Home::Elsewhere, 1000));
        assert!(!may(Some(&front), Home::Manager(1001), 1001));
        assert!(!may(None, Home::Manager(1000), 1000));
    }
}
