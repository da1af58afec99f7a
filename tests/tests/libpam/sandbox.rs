//! A root of our own in a user namespace, so that nothing of this machine's is changed and no
//! privilege is needed.

use std::os::unix::net::UnixDatagram;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{fs, thread};

use mousedyn_model::device::Kind;
use mousedyn_tests::{built, people, repository};

static EXPORT: LazyLock<String> = LazyLock::new(|| people::export(&[Kind::Mouse]));

#[derive(Debug)]
pub struct Ran {
    pub output: String,
    pub log: String,
}

/// Runs a script after `auth required pam_mousedyn.so ARGUMENTS` has been made the stack. In it,
/// `pam USER STEP...` drives libpam, `code N` gives one of alice's codes, and `fails COMMAND`
/// ends the script unless the command fails.
#[track_caller]
pub fn run(arguments: &str, script: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let link = |name, path| std::os::unix::fs::symlink(path, folder.path().join(name)).unwrap();
    link("mousedyn", built("mousedyn"));
    link("mousedyn-auth", built("mousedyn-auth"));
    link("pam_mousedyn.so", built("libpam_mousedyn.so"));
    link("pam-client", env!("CARGO_BIN_EXE_pam-client").into());
    link("released", repository().join("common/store/tests/formats"));
    fs::write(folder.path().join("alice.toml"), &*EXPORT).unwrap();
    // Unless the module says PAM_IGNORE, its code is the stack's. If it does, the stack's is 11.
    let script = format!(
        "printf '%s\n' 'auth [success=done ignore=ignore default=die] /opt/pam_mousedyn.so {arguments}' \
            'auth required pam_debug.so auth=maxtries' 'session required /opt/pam_mousedyn.so' >/etc/pam.d/test
        {script}"
    );
    let log = UnixDatagram::bind(folder.path().join("log")).unwrap();
    let logger = thread::spawn(move || {
        let mut line = [0; 2048];
        let next = || {
            let length = log.recv(&mut line).ok().filter(|length| *length > 0)?;
            Some(String::from_utf8_lossy(&line[..length]).into_owned() + "\n")
        };
        std::iter::from_fn(next).collect()
    });
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c"]);
    command.args([include_str!("sandbox.sh"), "sandbox", &script]);
    let ended = command
        .current_dir(&folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let last = UnixDatagram::unbound().unwrap();
    last.send_to(b"", folder.path().join("log")).unwrap();
    let ran = Ran {
        output: String::from_utf8(ended.stdout).unwrap(),
        log: logger.join().unwrap(),
    };
    let errors = String::from_utf8_lossy(&ended.stderr);
    assert!(
        ended.status.success(),
        "{errors}\n{}{}",
        ran.output,
        ran.log
    );
    ran
}

impl Ran {
    /// What each of libpam's calls returned.
    pub fn codes(&self) -> Vec<&'static str> {
        let name = |line: &str| {
            let (step, code) = line.split_once('=')?;
            (step != "alarm").then_some(())?;
            Some(match code.parse::<u8>().ok()? {
                0 => "SUCCESS",
                3 => "SERVICE_ERR",
                4 => "SYSTEM_ERR",
                6 => "PERM_DENIED",
                7 => "AUTH_ERR",
                9 => "AUTHINFO_UNAVAIL",
                11 => "IGNORE",
                _ => "another",
            })
        };
        self.output.lines().filter_map(name).collect()
    }

    #[track_caller]
    pub fn assert_codes(&self, codes: &[&str]) -> &Self {
        assert_eq!(self.codes(), codes, "{}{}", self.output, self.log);
        self
    }

    #[track_caller]
    pub fn assert_said(&self, words: &str) -> &Self {
        assert!(self.output.contains(words), "{words:?} in {}", self.output);
        self
    }

    #[track_caller]
    pub fn assert_logged(&self, words: &str) -> &Self {
        assert!(self.log.contains(words), "{words:?} in {}", self.log);
        self
    }
}
