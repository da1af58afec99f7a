//! The second field of a line: what libpam does with each return code.

/// A return code, by its name in pam.conf(5).
pub type Code = &'static str;

pub const SUCCESS: Code = "success";
pub const IGNORE: Code = "ignore";
pub const AUTH_ERR: Code = "auth_err";

#[rustfmt::skip]
pub const CODES: [Code; 32] = [
    SUCCESS, "open_err", "symbol_err", "service_err", "system_err", "buf_err", "perm_denied",
    AUTH_ERR, "cred_insufficient", "authinfo_unavail", "user_unknown", "maxtries",
    "new_authtok_reqd", "acct_expired", "session_err", "cred_unavail", "cred_expired", "cred_err",
    "no_module_data", "conv_err", "authtok_err", "authtok_recover_err", "authtok_lock_busy",
    "authtok_disable_aging", "try_again", IGNORE, "abort", "authtok_expired", "module_unknown",
    "bad_item", "conv_again", "incomplete",
];

const ACTIONS: [(&str, Action); 6] = [
    ("ignore", Action::Ignore),
    ("ok", Action::Ok),
    ("done", Action::Done),
    ("bad", Action::Bad),
    ("die", Action::Die),
    ("reset", Action::Reset),
];

/// Pairs as in `success=ok default=bad`. With none, every code is bad.
#[derive(Clone, Debug, Default)]
pub struct Control(Vec<(Code, Action)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Ok,
    Done,
    Bad,
    Die,
    Ignore,
    Reset,
    Jump(usize),
}

impl Control {
    pub fn new(text: &str) -> Self {
        let text = match text.to_lowercase().as_str() {
            "required" => "success=ok new_authtok_reqd=ok ignore=ignore default=bad",
            "requisite" => "success=ok new_authtok_reqd=ok ignore=ignore default=die",
            "sufficient" => "success=done new_authtok_reqd=done default=ignore",
            "optional" => "success=ok new_authtok_reqd=ok default=ignore",
            _ => text,
        };
        // One mistake makes libpam drop the whole field.
        Self(pairs(text).unwrap_or_default())
    }

    /// The last pair for the code wins, but the first `default`.
    pub fn on(&self, code: Code) -> Action {
        let named = self.0.iter().rfind(|(name, _)| *name == code);
        let default = self.0.iter().find(|(name, _)| *name == "default");
        named.or(default).map_or(Action::Bad, |(_, action)| *action)
    }

    pub fn longest_jump(&self) -> usize {
        let length = |code| match self.on(code) {
            Action::Jump(length) => length,
            _ => 0,
        };
        CODES.into_iter().map(length).max().unwrap_or(0)
    }

    /// Whether the module can neither refuse anyone nor steer the stack.
    pub fn is_optional(&self) -> bool {
        let is_harmless = |code| match self.on(code) {
            Action::Ok => matches!(code, SUCCESS | "new_authtok_reqd"),
            action => action == Action::Ignore,
        };
        CODES.into_iter().all(is_harmless)
    }
}

fn pairs(text: &str) -> Option<Vec<(Code, Action)>> {
    let (mut pairs, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let (name, after) = rest.split_once('=')?;
        let mut names = CODES.into_iter().chain(["default"]);
        let code = names.find(|code| *code == name.trim())?;
        let action;
        (action, rest) = self::action(after.trim_start())?;
        pairs.push((code, action));
    }
    Some(pairs)
}

/// The action at the start of the text, and what follows it.
fn action(text: &str) -> Option<(Action, &str)> {
    let named = |(name, action)| Some((action, text.strip_prefix::<&str>(name)?));
    ACTIONS.into_iter().find_map(named).or_else(|| {
        let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let length = text.strip_suffix(rest)?.parse().ok()?;
        (length > 0).then_some((Action::Jump(length), rest))
    })
}
