//! A guest with mousedyn installed and the puppet running.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use mousedyn_model::device::Kind;
use mousedyn_model::verifier::FEWEST;
use mousedyn_tests::guest::{Display, Guest};
use mousedyn_tests::order::{Hand, Hardware, Order, Shape};
use mousedyn_tests::people::{self, OWNER, STRANGER};
use mousedyn_tests::{built, repository};

pub const SUCCESS: &str = "auth=0\n";
pub const AUTH_ERR: &str = "auth=7\n";
pub const CHALLENGE: &str = "Press the arrow keys:";
pub const GREETING: &str = "to begin";
pub const PROMPT: &str = "Recovery code (Enter";
pub const SHELL: &str = "alice@guest:~$";
/// Runs a command as alice.
pub const AS_ALICE: &str = "setpriv --reuid alice --regid alice --init-groups";
pub const ALICE: &str = "/var/lib/mousedyn/alice";
pub const MODULE: &str = "/usr/lib/x86_64-linux-gnu/security/pam_mousedyn.so";

/// The variable that names a build of sudo-rs, to take the place of sudo.
const SUDO_RS: &str = "MOUSEDYN_SUDO_RS";

/// The files of the build under test: each one's name, its place in the guest, and its mode.
const INSTALLED: &[(&str, &str, &str)] = &[
    ("mousedyn", "/usr/bin/mousedyn", "755"),
    ("mousedyn-auth", "/usr/libexec/mousedyn-auth", "755"),
    ("libpam_mousedyn.so", MODULE, "644"),
];

/// Booting costs more than most tests, so guests are used again.
static IDLE: Mutex<Vec<Guest>> = Mutex::new(Vec::new());

pub struct Machine {
    guest: Option<Guest>,
    is_shared: bool,
    pub codes: Vec<String>,
}

impl Machine {
    /// Alice has a template for a mouse, the mouse is plugged in, and `login` has our line.
    pub fn new() -> Self {
        let mut machine = Self::enrolled(&[Kind::Mouse]);
        machine.plug(Shape::Mouse);
        machine
    }

    /// With no puppet's device plugged in.
    pub fn enrolled(devices: &[Kind]) -> Self {
        let mut machine = Self::installed();
        machine.import(devices);
        machine.guard("login", "nouserok");
        machine
    }

    /// With nobody enrolled, and nothing turned on.
    pub fn installed() -> Self {
        let idle = IDLE.lock().unwrap().pop();
        let mut machine = match idle {
            Some(guest) => Self::around(guest),
            None => Self::bare(Display::Text).install(),
        };
        machine.is_shared = true;
        machine.order(&Order::UnplugAll);
        machine.sh(include_str!("reset.sh"));
        machine.log_out();
        machine
    }

    /// A guest of the test's own, with only the puppet in it. QEMU's mouse is taken out.
    pub fn bare(display: Display) -> Self {
        Self::with_puppet(Guest::boot(display))
    }

    pub fn with_puppet(mut guest: Guest) -> Self {
        for (name, path) in [
            ("puppet", env!("CARGO_BIN_EXE_puppet")),
            ("pam-client", env!("CARGO_BIN_EXE_pam-client")),
        ] {
            fs::copy(path, guest.share().join(name)).unwrap();
        }
        guest.sh(
            "busybox rmmod psmouse; cp -a /etc/{pam.d,passwd,shadow,group,gshadow,login.defs} /root
            install /host/pam-client /usr/bin
            sleep infinity </dev/tty2 & # a console forgets its mode when nobody has it open
            mkfifo /run/puppet.in /run/puppet.out
            nice -n -5 /host/puppet >/run/puppet.log 2>&1 &",
        );
        if let Some(sudo) = std::env::var_os(SUDO_RS) {
            fs::copy(sudo, guest.share().join("sudo")).unwrap();
            guest.sh("install -m4755 /host/sudo /usr/bin; sudo --version 2>&1 | grep sudo-rs");
        }
        Self::around(guest)
    }

    pub fn install(mut self) -> Self {
        for (name, place, mode) in INSTALLED {
            fs::copy(built(name), self.share().join(name)).unwrap();
            self.sh(&format!("install -Dm{mode} /host/{name} {place}"));
        }
        self
    }

    pub fn import(&mut self, devices: &[Kind]) {
        self.put("alice.toml", &people::export(devices));
        self.codes = people::codes(&self.sh("mousedyn import /host/alice.toml"));
    }

    /// Puts the line after the password, as an administrator would by hand.
    pub fn guard(&mut self, service: &str, arguments: &str) {
        self.sh(&format!(
            "sed '/^@include common-auth/a auth required pam_mousedyn.so {arguments}' \
             /root/pam.d/{service} >/etc/pam.d/{service}; grep -q mousedyn /etc/pam.d/{service}"
        ));
    }

    pub fn put(&mut self, name: &str, text: &str) {
        fs::write(self.share().join(name), text).unwrap();
    }

    /// Copies the files of a folder in the repository into one in the guest.
    pub fn copy(&mut self, from: &str, to: &str) {
        for entry in fs::read_dir(repository().join(from)).unwrap() {
            let entry = entry.unwrap();
            fs::copy(entry.path(), self.share().join("copied")).unwrap();
            self.sh(&format!(
                "install -Dm600 /host/copied {to}/{}",
                entry.file_name().display()
            ));
        }
    }

    #[track_caller]
    pub fn order(&mut self, order: &Order) -> usize {
        self.try_order(order).unwrap()
    }

    pub fn try_order(&mut self, order: &Order) -> Result<usize, String> {
        self.put("order", &serde_json::to_string(order).unwrap());
        serde_json::from_str(&self.sh("cat /host/order >/run/puppet.in; cat /run/puppet.out"))
            .unwrap()
    }

    pub fn plug(&mut self, hardware: impl Into<Hardware>) {
        self.order(&Order::Plug(hardware.into()));
    }

    /// Plays until mousedyn leaves the screen. Gives the number of movements.
    #[track_caller]
    pub fn play(&mut self, hand: Hand) -> usize {
        self.order(&Order::Play {
            hand,
            movements: None,
            until: None,
        })
    }

    /// The owner makes some movements, and stops with the next target on screen.
    #[track_caller]
    pub fn begin(&mut self, movements: usize) {
        let (hand, movements) = (Hand::of(OWNER), Some(movements));
        self.order(&Order::Play {
            hand,
            movements,
            until: None,
        });
    }

    /// A stranger goes past the movement at which a try counts. They may be refused by then.
    #[track_caller]
    pub fn spend_a_try(&mut self) {
        self.order(&Order::Play {
            hand: Hand::of(STRANGER),
            movements: Some(FEWEST + 2),
            until: None,
        });
    }

    /// The owner plays until the screen shows `sign`.
    #[track_caller]
    pub fn play_to(&mut self, sign: &str) {
        self.play_until(Hand::of(OWNER), sign);
        self.wait_for(sign);
    }

    #[track_caller]
    pub fn play_until(&mut self, hand: Hand, words: &str) {
        let until = Some(words.to_owned());
        self.order(&Order::Play {
            hand,
            movements: None,
            until,
        });
    }

    /// Types a name and the password at a fresh `login` on tty1.
    pub fn password(&mut self, user: &str) {
        if !self.screen().ends_with("guest login:") || self.screen().contains("Password") {
            self.log_out();
        }
        self.type_text(&format!("{user}\n"));
        self.answer("Password:", "secret");
    }

    #[track_caller]
    pub fn answer(&mut self, prompt: &str, text: &str) {
        self.wait_for(prompt);
        self.type_text(&format!("{text}\n"));
    }

    pub fn press(&mut self, keys: &[String]) {
        for key in keys {
            self.key(&[key]);
            sleep(Duration::from_millis(50));
        }
    }

    /// Presses Y until the screen with these words goes, since it ignores keys at first.
    #[track_caller]
    pub fn confirm(&mut self, words: &str) {
        self.wait_for(words);
        let has_gone = (0..60).any(|_| {
            self.type_text("y");
            sleep(Duration::from_secs(1));
            !self.screen().contains(words)
        });
        assert!(has_gone, "Y did not confirm {words:?}");
    }

    /// Waits for `login` to decide, and says whether it gave a shell. No code is given.
    #[track_caller]
    pub fn is_admitted(&mut self) -> bool {
        let has_decided =
            |screen: &str| screen.contains("@guest:~$") || screen.contains("Login incorrect");
        let is_asking = |screen: &str| screen.ends_with("to cancel):");
        let screen = self.wait_until("a verdict", |s| has_decided(s) || is_asking(s));
        if is_asking(&screen) {
            self.type_text("\n");
        }
        self.wait_until("a verdict", has_decided)
            .contains("@guest:~$")
    }

    /// A whole login as alice.
    #[track_caller]
    pub fn admits(&mut self, hand: Hand) -> bool {
        self.password("alice");
        self.play(hand);
        self.is_admitted()
    }

    /// Owners are turned away now and then, simulated ones too, and then try again.
    #[track_caller]
    pub fn admit_owner(&mut self) {
        let is_in = (0..3).any(|_| self.admits(Hand::of(OWNER)));
        assert!(is_in, "{}", self.log());
    }

    /// Starts libpam on tty2 with our module alone, which saves the time of a password.
    pub fn start(&mut self, arguments: &str, steps: &str) {
        self.sh(&format!(
            "echo 'auth required pam_mousedyn.so {arguments}' >/etc/pam.d/alone"
        ));
        self.start_service("alone", "alice", steps);
    }

    pub fn start_service(&mut self, service: &str, user: &str, steps: &str) {
        self.sh(&format!(
            "chvt 2; rm -f /run/result
            (pam-client /etc/pam.d {service} {user} {steps} </dev/tty2 >/run/output 2>&1 || true
             mv /run/output /run/result) &"
        ));
    }

    /// Starts a command with no terminal. Its result ends with its exit status.
    pub fn start_command(&mut self, command: &str) {
        self.sh(&format!(
            "rm -f /run/result
            (set +e; {command} >/run/output; echo status=$? >>/run/output; mv /run/output /run/result) &"
        ));
    }

    /// The messages and return codes of what was started.
    pub fn result(&mut self) -> String {
        self.sh("timeout 180 sh -c 'until [ -e /run/result ]; do sleep .5; done'; cat /run/result")
    }

    /// The module alone accepts the owner, in three tries at most.
    #[track_caller]
    pub fn match_owner(&mut self) {
        self.start("max-tries=3", "auth");
        self.finish_as_owner();
    }

    #[track_caller]
    pub fn finish_as_owner(&mut self) -> String {
        self.play(Hand::of(OWNER));
        let result = self.result();
        assert!(result.contains(SUCCESS), "{result}{}", self.log());
        result
    }

    /// Esc at the greeting, and then a code.
    pub fn give_code(&mut self, code: &str) {
        self.wait_for("Esc recovery code");
        self.key(&["esc"]);
        self.answer(PROMPT, code);
    }

    /// Gives a code to the module alone, from another host and so with no task.
    pub fn try_code(&mut self, index: usize) -> String {
        let code = self.codes[index].clone();
        self.sh(&format!(
            "echo 'auth required pam_mousedyn.so' >/etc/pam.d/alone
            pam-client /etc/pam.d alone alice rhost=far answer={code} auth"
        ))
        .split_inclusive('\n')
        .skip(1)
        .collect()
    }

    /// Whether nobody has grabbed the device in hand.
    pub fn is_device_free(&mut self) -> bool {
        let is_free = self.try_order(&Order::Hold).is_ok();
        self.order(&Order::Release);
        is_free
    }

    /// Goes past the menu that follows a recovery code.
    #[track_caller]
    pub fn pass_menu(&mut self) {
        self.answer("You are in", "");
        assert!(self.is_admitted());
    }

    pub fn log_out(&mut self) {
        // Clearing follows every kill, so a prompt on screen is a live getty's. It may also wipe
        // the new prompt, or fail while the console is hung up, and then all is done again.
        self.sh(r"while :; do
            pkill -KILL -t tty1 || true; chvt 1
            stty -F /dev/tty1 sane && printf '\033c' >/dev/tty1 &&
                timeout 5 sh -c 'until grep -q login: /dev/vcs1; do sleep .2; done' && break
        done");
    }

    /// The module's lines in the system log.
    pub fn log(&mut self) -> String {
        self.run("(cat /var/log/messages || journalctl -o cat) 2>&1 | grep -a pam_mousedyn")
            .1
    }

    #[track_caller]
    pub fn assert_logged(&mut self, words: &str) {
        let began = Instant::now();
        // The line may still be on its way through syslogd.
        while !self.log().contains(words) {
            assert!(
                began.elapsed().as_secs() < 30,
                "no {words:?} in:\n{}",
                self.log()
            );
        }
    }

    pub fn status(&mut self) -> serde_json::Value {
        serde_json::from_str::<serde_json::Value>(&self.sh("mousedyn status --json alice")).unwrap()
            [0]
        .take()
    }

    pub fn failed_tries(&mut self) -> u64 {
        self.status()["failed_tries"].as_u64().unwrap()
    }

    fn around(guest: Guest) -> Self {
        Self {
            guest: Some(guest),
            is_shared: false,
            codes: Vec::new(),
        }
    }
}

pub fn is_sudo_rs() -> bool {
    std::env::var_os(SUDO_RS).is_some()
}

/// How sudo's prompt for alice's password ends.
pub fn sudo_prompt() -> &'static str {
    match is_sudo_rs() {
        true => "authenticate] Password:",
        false => "password for alice:",
    }
}

/// sudo takes no notice of Ctrl-C between its word of a failure and its next prompt.
pub fn asks_again(screen: &str) -> bool {
    screen.contains("try again") && screen.ends_with(sudo_prompt())
}

/// The arrows of the last challenge on a screen, by the names that QEMU and tmux know.
#[track_caller]
pub fn challenge(screen: &str) -> Vec<String> {
    let (_, arrows) = screen.rsplit_once(CHALLENGE).expect(screen);
    arrows
        .split_whitespace()
        .take(4)
        .map(str::to_lowercase)
        .collect()
}

impl Deref for Machine {
    type Target = Guest;

    fn deref(&self) -> &Guest {
        self.guest.as_ref().unwrap()
    }
}

impl DerefMut for Machine {
    fn deref_mut(&mut self) -> &mut Guest {
        self.guest.as_mut().unwrap()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if self.is_shared && !std::thread::panicking() {
            IDLE.lock().unwrap().extend(self.guest.take());
        }
    }
}
