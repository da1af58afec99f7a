//! The labels, with Debian's policy and the real tools. No kernel here enforces them.

use crate::managers::RPM;
use crate::root::Root;

/// Makes SELinux look enforcing to mousedyn, which reads only this file.
const ENFORCING: &str = "mkdir -p /sys/fs/selinux; echo 1 >/sys/fs/selinux/enforce";
/// What restorecon does where SELinux is on.
const RELABEL: &str = "setfiles /etc/selinux/default/contexts/files/file_contexts \
    /var/lib/mousedyn /run/mousedyn* /usr/libexec /usr/lib/*/security";

#[test]
fn the_rpms_policy_gives_the_labels_that_doctor_asks_for_and_goes_with_the_package() {
    let mut root = Root::new();
    root.sh(&(RPM.build)(1));
    let said = root.sh(&format!("{} mousedyn-1", RPM.install));
    assert!(!said.contains("mousedyn: WARNING"), "{said}");
    root.enroll();
    let rules = root.sh("sesearch -T -s local_login_t -c dir /etc/selinux/default/policy/policy.*");
    for folder in ["mousedyn", "mousedyn-auth"] {
        let rule = format!("var_run_t:dir var_auth_t {folder};");
        assert!(rules.contains(&rule), "{rules}");
    }

    root.sh(&format!(
        "mkdir /run/mousedyn /run/mousedyn-auth; {ENFORCING}"
    ));
    let said = root.run("mousedyn doctor").1;
    assert_eq!(said.matches("has the SELinux label").count(), 5, "{said}");
    assert!(said.contains("-i /usr/share/selinux/packages/mousedyn.cil"));
    let said = root.run(&format!("{RELABEL}; mousedyn doctor")).1;
    assert!(said.contains("the SELinux labels are right"), "{said}");
    // A file that is moved in keeps the label of its old place.
    let moved =
        "chcon -R system_u:object_r:user_home_t:s0 /var/lib/mousedyn/alice/*; mousedyn doctor";
    let said = root.run(moved).1;
    assert!(
        said.contains("user_home_t:s0\", and needs the type var_auth_t"),
        "{said}"
    );

    root.sh("rm -r /sys/fs; semodule -l | grep -x mousedyn");
    let modules = root.sh(&format!("{} >/dev/null; semodule -l", RPM.remove));
    assert!(!modules.contains("mousedyn"), "{modules}");
}
