//! A private copy of the root that rig/packagers.sh made, with the build in /tree.

use std::fs;
use std::process::{Command, Stdio};

use mousedyn_model::device::Kind;
use mousedyn_tests::{people, repository};
use tempfile::TempDir;

/// What packaging needs of the repository.
const TREE: &str = "Makefile Cargo.toml *.md LICENSE-* docs etc tests/stacks target/tested";

pub struct Root {
    folder: TempDir,
    codes: Vec<String>,
}

impl Root {
    /// Alice's password is "secret", and /root/pam.d is a copy of pam.d.
    pub fn new() -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let upper = folder.path().join("upper");
        fs::create_dir_all(upper.join("tree")).unwrap();
        fs::create_dir(upper.join("opt")).unwrap();
        let copied = Command::new("sh")
            .args(["-c", &format!("cp -r --parents {TREE} \"$0\"/tree")])
            .arg(&upper)
            .current_dir(repository())
            .status();
        assert!(copied.unwrap().success());
        let client = env!("CARGO_BIN_EXE_pam-client");
        fs::copy(client, upper.join("opt/pam-client")).unwrap();
        fs::write(upper.join("opt/alice.toml"), people::export(&[Kind::Mouse])).unwrap();
        let codes = Vec::new();
        let root = Self { folder, codes };
        root.sh(
            "useradd -m alice; chown -R alice /tree; echo alice:secret | chpasswd
            sed -i '/pam_faildelay/d; s/pam_unix.so/& nodelay/' /etc/pam.d/{login,common-auth}
            cp -a /etc/pam.d /root; ln -s /proc/mounts /etc/mtab",
        );
        root
    }

    /// Runs bash as root until a command fails. Gives whether none did, and all output.
    pub fn run(&self, script: &str) -> (bool, String) {
        let ended = Command::new("unshare")
            .args(["--mount", "--net", "--pid", "--fork", "sh", "-c"])
            .args([include_str!("root.sh"), "root.sh"])
            .arg(repository().join("target/packagers/root"))
            .arg(script)
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let output = [ended.stdout, ended.stderr].concat();
        let output = String::from_utf8_lossy(&output).into_owned();
        (ended.status.success(), output)
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let (is_fine, output) = self.run(script);
        assert!(is_fine, "{script}\n{output}");
        output
    }

    pub fn enroll(&mut self) {
        self.codes = people::codes(&self.sh("mousedyn import /opt/alice.toml"));
    }

    /// Checks what libpam makes of these answers from alice.
    #[track_caller]
    pub fn assert_admits(&self, service: &str, answers: &[&str], is_admitted: bool) {
        let steps: Vec<_> = answers.iter().map(|it| format!("answer={it}")).collect();
        let command = format!(
            "pam-client /etc/pam.d {service} alice rhost=far {} auth",
            steps.join(" ")
        );
        let said = self.sh(&command);
        assert_eq!(said.ends_with("auth=0\n"), is_admitted, "{command}\n{said}");
    }

    /// From another host, a recovery code stands for the task.
    #[track_caller]
    pub fn assert_guarded(&mut self, service: &str) {
        if self.codes.is_empty() {
            self.codes = people::codes(&self.sh("mousedyn codes alice --yes"));
        }
        let code = self.codes.pop().unwrap();
        self.assert_admits(service, &["secret"], false);
        self.assert_admits(service, &["wrong", &code], false);
        self.assert_admits(service, &["secret", &code], true);
    }
}
