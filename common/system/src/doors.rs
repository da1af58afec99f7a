//! The programs that ask for a password, and how each can show the task.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// It is a way into the machine, on a console or a terminal of its own.
    Login,
    /// It runs in a session, on whichever terminal its user has.
    Terminal,
    /// It is root and has no terminal, so the task is on a spare console.
    Greeter,
    /// The same, but it is not root and needs the socket.
    Locker,
    /// A locker that nobody has checked.
    OtherLocker,
    /// A terminal where there is one, and else a spare console.
    Polkit,
    /// A spare console for GNOME's locker. The greeter has the same service, and can have none.
    Gdm,
    /// Only a recovery code, if even that.
    None,
}

pub struct Door {
    pub service: &'static str,
    /// For people.
    pub name: &'static str,
    pub way: Way,
}

pub const DOORS: &[Door] = &[
    door("login", "login", Way::Login),
    door("physlock", "physlock", Way::Login),
    door("su", "su", Way::Terminal),
    door("su-l", "su -l", Way::Terminal),
    door("sudo", "sudo", Way::Terminal),
    door("sudo-i", "sudo -i", Way::Terminal),
    door("greetd", "the greeter greetd", Way::Greeter),
    door("lightdm", "the greeter lightdm", Way::Greeter),
    door("sddm", "the greeter sddm", Way::Greeter),
    door("i3lock", "i3lock", Way::Locker),
    door("swaylock", "swaylock", Way::Locker),
    door("kde", "KDE's screen locker", Way::Locker),
    door("polkit-1", "polkit", Way::Polkit),
    door("gdm-password", "the greeter gdm", Way::Gdm),
    door("sshd", "ssh", Way::None),
    door("cockpit", "Cockpit", Way::None),
    door("lxdm", "the greeter lxdm", Way::None),
    door("xdm", "the greeter xdm", Way::None),
    door("ly", "the greeter ly", Way::None),
    door("hyprlock", "hyprlock", Way::OtherLocker),
    door("xscreensaver", "xscreensaver", Way::OtherLocker),
    door(
        "cinnamon-screensaver",
        "Cinnamon's screen locker",
        Way::OtherLocker,
    ),
    door("mate-screensaver", "MATE's screen locker", Way::OtherLocker),
    door(
        "xfce4-screensaver",
        "Xfce's screen locker",
        Way::OtherLocker,
    ),
];

/// `None` for a service that is not known.
pub fn way(service: &str) -> Option<Way> {
    let door = DOORS.iter().find(|door| door.service == service);
    door.map(|door| door.way)
}

/// A program that is not known may well be one.
pub fn may_be_locker(service: &str) -> bool {
    way(service).is_none_or(Way::is_locker)
}

impl Way {
    pub fn is_locker(self) -> bool {
        matches!(self, Self::Locker | Self::OtherLocker)
    }
}

const fn door(service: &'static str, name: &'static str, way: Way) -> Door {
    Door { service, name, way }
}
