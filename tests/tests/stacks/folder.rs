//! A private /etc, and logins through real libpam by the stacks in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mousedyn_pamd::Stack;
use mousedyn_pamd::edit::{self, Mode};
use mousedyn_pamd::files::Files;
use mousedyn_pamd::simulate::Report;
use mousedyn_tests::repository;
use tempfile::TempDir;

pub const FAMILIES: [&str; 3] = ["debian", "fedora", "arch"];
pub const FAILLOCK: [&str; 3] = ["faillock/authsucc", "faillock/preauth", "faillock/both"];

/// Stands in for the module, which needs a console. The guest's tests have the real one.
const MODULE: &str = r#"cd "${0%/*}"
    case "$*" in *after-failure*) touch failed; exit 1;; esac
    [ ! -e failed ] || exit 1
    echo TASK; [ "$1" = Owner ]"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Owner,
    Stranger,
    NotEnrolled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Refused,
    RefusedAtTask,
    InAfterTask,
    InWithoutTask,
}

pub struct Folder(TempDir);

pub fn fixture(name: &str) -> String {
    fs::read_to_string(repository().join("tests/stacks").join(name)).unwrap()
}

/// The file that holds a family's password.
pub fn shared_file(family: &str) -> &'static str {
    match family {
        "debian" => "common-auth",
        _ => "system-auth",
    }
}

/// What `pam-client` prints for one step.
pub fn libpam(folder: &Path, service: &str, step: &str) -> String {
    let mut client = Command::new(env!("CARGO_BIN_EXE_pam-client"));
    let output = client.arg(folder).args([service, "nobody", step]).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

impl Folder {
    pub fn new(family: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in ["/etc/pam.d", "/etc/security", "/usr/lib/pam.d", "/tally"] {
            fs::create_dir_all(folder.path(name)).unwrap();
        }
        for file in fs::read_dir(repository().join("tests/stacks").join(family)).unwrap() {
            let file = file.unwrap();
            let name = file.file_name();
            fs::copy(file.path(), folder.path(name.to_str().unwrap())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        let path = Path::new("/etc/pam.d").join(name);
        self.0.path().join(path.strip_prefix("/").unwrap())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{text}");
        self.write(name, &text.replacen(from, to, 1));
    }

    /// Every file but the backups.
    pub fn contents(&self) -> BTreeMap<String, String> {
        let mut contents = BTreeMap::new();
        for folder in ["/usr/lib/pam.d", "/etc/pam.d", "/etc/security"] {
            for file in fs::read_dir(self.path(folder)).unwrap() {
                let name = format!("{folder}/{}", file.unwrap().file_name().display());
                if !name.ends_with(".before-mousedyn") {
                    contents.insert(name.clone(), self.read(&name));
                }
            }
        }
        contents
    }

    pub fn files(&self) -> Files {
        Files::under(self.0.path())
    }

    pub fn report(&self, service: &str) -> Report {
        Stack::auth(&self.files(), service).unwrap().simulate()
    }

    #[track_caller]
    pub fn setup(&self, service: &str, mode: Mode) {
        self.try_setup(service, mode).unwrap();
    }

    pub fn try_setup(&self, service: &str, mode: Mode) -> anyhow::Result<()> {
        self.change(|files| edit::guard_with_twin(files, service, mode))
    }

    pub fn undo(&self, service: Option<&str>) {
        self.try_undo(service).unwrap();
    }

    pub fn try_undo(&self, service: Option<&str>) -> anyhow::Result<()> {
        self.change(|files| edit::undo(files, service))
    }

    pub fn upgrade(&self) -> Vec<String> {
        let troubles = self.change(edit::upgrade).unwrap();
        troubles.iter().map(|error| format!("{error:#}")).collect()
    }

    pub fn right_password(&self, service: &str, who: Who) -> Outcome {
        self.run(service, "auth", "success", who)
    }

    pub fn wrong_password(&self, service: &str, who: Who) -> Outcome {
        self.run(service, "auth", "auth_err", who)
    }

    /// A stranger stands for someone whom the session line turns away.
    pub fn session(&self, service: &str, who: Who) -> Outcome {
        self.run(service, "session", "success", who)
    }

    /// The task follows the right password, only that, and decides. Three wrong passwords are
    /// given, which locks the account where pam_faillock is used.
    #[track_caller]
    pub fn assert_guarded(&self, service: &str) {
        use {Outcome::*, Who::*};
        self.unlock();
        let users = [Owner, Stranger, NotEnrolled];
        let right = users.map(|who| self.right_password(service, who));
        let wrong = users.map(|who| self.wrong_password(service, who));
        assert_eq!(
            (right, wrong, self.report(service).faults.first()),
            (
                [InAfterTask, RefusedAtTask, InWithoutTask],
                [Refused; 3],
                None
            ),
            "{service}: {:#?}",
            self.contents()
        );
    }

    pub fn unlock(&self) {
        drop(fs::remove_file(self.path("/tally/nobody")));
    }

    fn change<T>(
        &self,
        plan: impl FnOnce(&mut Files) -> mousedyn_pamd::Result<T>,
    ) -> anyhow::Result<T> {
        let mut files = self.files();
        let result = plan(&mut files)?;
        for change in files.changes()? {
            mousedyn::changes::make(&change)?;
        }
        Ok(result)
    }

    /// Copies all files into one folder, with stand-ins for the modules that need a real machine.
    fn run(&self, service: &str, step: &str, password: &str, who: Who) -> Outcome {
        let live = tempfile::tempdir().unwrap();
        let place = |name: &str| live.path().join(name.rsplit('/').next().unwrap());
        let stand_in = |word: &str| match word {
            "pam_unix.so" => format!("pam_debug.so auth={password}"),
            "pam_mousedyn.so" if who == Who::NotEnrolled => "pam_debug.so auth=ignore".to_owned(),
            "pam_mousedyn.so" => {
                let script = place("module").display().to_string();
                format!("pam_exec.so quiet stdout /bin/sh {script} {who:?}")
            }
            "pam_faillock.so" => {
                let tally = self.path("/tally").display().to_string();
                format!("{word} nodelay conf=/dev/null dir={tally}")
            }
            "pam_permit.so" | "pam_deny.so" | "pam_succeed_if.so" => word.to_owned(),
            _ if word.ends_with(".so") => "pam_debug.so auth=ignore".to_owned(),
            _ => word.to_owned(),
        };
        let rewrite = |line: &str| {
            let mut words: Vec<_> = line.split(' ').map(stand_in).collect();
            let is_include = |word: &String| word.ends_with("include") || word == "substack";
            if let Some(at) = words.iter().take(2).position(is_include) {
                // Debian's libpam looks for any other name in this machine's own /etc/pam.d.
                words[at + 1] = place(&words[at + 1]).display().to_string();
            }
            words.join(" ") + "\n"
        };
        fs::write(place("module"), MODULE).unwrap();
        let mut contents: Vec<_> = self.contents().into_iter().collect();
        contents.sort_by_key(|(name, _)| name.starts_with("/etc"));
        for (name, text) in contents {
            fs::write(place(&name), text.lines().map(rewrite).collect::<String>()).unwrap();
        }
        let output = libpam(live.path(), service, step);
        match (output.ends_with("=0\n"), output.matches("TASK").count()) {
            (false, 0) => Outcome::Refused,
            (false, 1) => Outcome::RefusedAtTask,
            (true, 0) => Outcome::InWithoutTask,
            (true, 1) => Outcome::InAfterTask,
            _ => panic!("the task was shown more than once: {output}"),
        }
    }
}
