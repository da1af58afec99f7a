//! The programs that are known to ask for a password, and what kind each is.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// A way into the machine, on a console or a terminal of its own.
    Login,
    /// A command within a session, on whichever terminal its user has.
    Terminal,
    Greeter,
    /// Most are not root, and so need the socket.
    Locker,
    Polkit,
    /// GNOME's greeter and locker, which share their services.
    Gdm,
    /// Its user is not at this machine.
    Remote,
}

pub struct Door {
    pub service: &'static str,
    /// For people.
    pub name: &'static str,
    pub way: Way,
}

pub const DOORS: &[Door] = &[
    plain("login", Way::Login),
    plain("physlock", Way::Login),
    plain("su", Way::Terminal),
    door("su-l", "su -l", Way::Terminal),
    plain("sudo", Way::Terminal),
    door("sudo-i", "sudo -i", Way::Terminal),
    plain("doas", Way::Terminal),
    plain("cosmic-greeter", Way::Greeter),
    plain("emptty", Way::Greeter),
    plain("greetd", Way::Greeter),
    plain("lemurs", Way::Greeter),
    plain("lightdm", Way::Greeter),
    plain("lxdm", Way::Greeter),
    plain("ly", Way::Greeter),
    plain("plasmalogin", Way::Greeter),
    plain("sddm", Way::Greeter),
    plain("slim", Way::Greeter),
    plain("wdm", Way::Greeter),
    plain("xdm", Way::Greeter),
    plain("budgie-screensaver", Way::Locker),
    plain("cinnamon-screensaver", Way::Locker),
    plain("gnome-screensaver", Way::Locker),
    plain("gtklock", Way::Locker),
    plain("hyprlock", Way::Locker),
    plain("i3lock", Way::Locker),
    door("kde", "KDE's screen locker (kde)", Way::Locker),
    plain("mate-screensaver", Way::Locker),
    plain("swaylock", Way::Locker),
    plain("vlock", Way::Locker),
    plain("waylock", Way::Locker),
    plain("xfce4-screensaver", Way::Locker),
    plain("xscreensaver", Way::Locker),
    door("polkit-1", "polkit", Way::Polkit),
    plain("gdm-password", Way::Gdm),
    plain("gdm-fingerprint", Way::Gdm),
    // On Debian gdm-smartcard is a link to one of these, so they are guarded before it.
    plain("gdm-smartcard-pkcs11-exclusive", Way::Gdm),
    plain("gdm-smartcard-sssd-exclusive", Way::Gdm),
    plain("gdm-smartcard-sssd-or-password", Way::Gdm),
    plain("gdm-smartcard", Way::Gdm),
    plain("gdm-switchable-auth", Way::Gdm),
    door("sshd", "ssh", Way::Remote),
    plain("cockpit", Way::Remote),
    plain("remote", Way::Remote),
    plain("xrdp-sesman", Way::Remote),
];

/// Services of programs that are root, which lockers use too: Quickshell's take `login`, hyprlock
/// falls back to `su`, and COSMIC's greeter is also its locker.
pub const BORROWED: [&str; 3] = ["login", "su", "cosmic-greeter"];

/// `None` for a service that is not known.
pub fn way(service: &str) -> Option<Way> {
    let door = DOORS.iter().find(|door| door.service == service);
    door.map(|door| door.way)
}

/// Whether a program may use the service that cannot start `mousedyn-auth` itself: one that is not
/// root, or polkit's helper, which any upgrade may put in a sandbox. One that is not known may well.
pub fn needs_socket(service: &str) -> bool {
    let is_confined = |way| matches!(way, Way::Locker | Way::Polkit);
    BORROWED.contains(&service) || way(service).is_none_or(is_confined)
}

/// The name of the program that uses the service, by which it is found where it ships no file.
pub(crate) fn program(service: &str) -> &str {
    match service {
        "kde" => "kscreenlocker_greet",
        "su-l" => "su",
        "sudo-i" => "sudo",
        _ => service,
    }
}

impl Way {
    /// Whether the program has a desktop's screen, and so needs a spare console for the task.
    pub fn is_graphical(self) -> bool {
        matches!(self, Self::Greeter | Self::Locker | Self::Gdm)
    }
}

const fn door(service: &'static str, name: &'static str, way: Way) -> Door {
    Door { service, name, way }
}

const fn plain(service: &'static str, way: Way) -> Door {
    door(service, service, way)
}
