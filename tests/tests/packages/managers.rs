//! Each package from its build to its removal.

use crate::root::Root;

/// Commands, of which those that install take a package's file.
pub struct Manager {
    /// Makes the package with this release number, as /tree/mousedyn-RELEASE.
    pub build: fn(release: u32) -> String,
    /// Makes /tree/locker, a package whose only file is in this folder.
    build_locker: fn(version: u32, folder: &str) -> String,
    lint: &'static str,
    pub install: &'static str,
    pub remove: &'static str,
    query: &'static str,
    program: &'static str,
}

/// The root's own libraries are dpkg's, so neither manager can check dependencies.
pub const RPM: Manager = Manager {
    build: |release| {
        format!(
            "sed -i '/^Release:/s/[0-9]/{release}/' etc/rpm/mousedyn.spec
            runuser -u alice -- make -o all rpm BUILD=target/tested
            cp target/rpm/mousedyn-*.rpm mousedyn-{release}"
        )
    },
    build_locker: |version, folder| {
        let is_config = if folder == "/etc/pam.d" {
            "%config"
        } else {
            ""
        };
        format!(
            "printf '%s\\n' 'Name: locker' 'Version: {version}' 'Release: 1' 'Summary: x' 'License: x' %description \
                %install 'install -Dm644 /tree/stack %{{buildroot}}{folder}/locker' %files '{is_config} {folder}/locker' >locker.spec
            rpmbuild -bb --define '_rpmdir /tree' --define '_rpmfilename locker' locker.spec"
        )
    },
    lint: "rpmlint --rpmlintrc etc/rpm/rpmlintrc etc/rpm/mousedyn.spec target/rpm/*.rpm",
    install: "rpm --upgrade --nodeps",
    remove: "rpm --erase mousedyn",
    query: "rpm --query --queryformat '%{NAME} %{VERSION}-%{RELEASE}\\n' mousedyn",
    program: "/usr/libexec/mousedyn-auth",
};

const PACMAN: Manager = Manager {
    build: |release| {
        format!(
            "sed -i '/^pkgrel=/s/[0-9]/{release}/' etc/arch/PKGBUILD
            runuser -u alice -- env -C etc/arch MAKEFLAGS=BUILD=target/tested/arch makepkg --repackage --nodeps
            mv etc/arch/mousedyn-*.pkg.tar* mousedyn-{release}"
        )
    },
    build_locker: |version, folder| {
        format!(
            "printf '%s\\n' pkgname=locker pkgver={version} pkgrel=1 'arch=(any)' \
                'package() {{ install -Dm644 /tree/stack $pkgdir{folder}/locker; }}' >PKGBUILD
            runuser -u alice -- makepkg; mv locker-*.pkg.tar* locker"
        )
    },
    lint: "shellcheck etc/arch/PKGBUILD; testpkg mousedyn-1",
    install: "pacman --noconfirm -Udd",
    remove: "pacman --noconfirm -R mousedyn",
    query: "pacman -Q mousedyn",
    program: "/usr/lib/mousedyn/mousedyn-auth",
};

#[test]
fn the_rpm_guards_login_through_an_upgrade_until_it_is_removed() {
    lives_and_goes(&RPM);
}

#[test]
fn archs_package_guards_login_through_an_upgrade_until_it_is_removed() {
    lives_and_goes(&PACMAN);
}

fn lives_and_goes(manager: &Manager) {
    let Manager {
        install,
        remove,
        query,
        program,
        ..
    } = manager;
    let (mut root, version) = (Root::new(), env!("CARGO_PKG_VERSION"));
    // With a policy, each install would spend most of its time on that.
    root.sh("rm /etc/selinux/config");
    root.sh(&(manager.build)(1));
    root.sh(manager.lint);
    let said = root.sh(&format!("{install} mousedyn-1"));
    assert!(
        !said.contains("WARNING") && !said.contains("error"),
        "{said}"
    );
    root.sh(&format!(
        "diff -r /root/pam.d /etc/pam.d; test $(stat -c %U:%a /var/lib/mousedyn) = root:700
        test \"$(find /usr -name mousedyn-auth)\" = {program}
        grep -x ExecStart={program} /usr/lib/systemd/system/mousedyn-auth@.service
        zgrep '\"mousedyn {version}\"' /usr/share/man/man1/mousedyn.1.gz
        test \"$(mousedyn --version)\" = 'mousedyn {version}'"
    ));
    root.enroll();
    root.sh("mousedyn setup --yes");
    root.assert_guarded("login");

    // The upgrade finds lines in the first release's form, and a setting of root's.
    root.sh(&(manager.build)(2));
    let said = root.sh(&format!(
        "mousedyn setup --undo --yes; cp tests/stacks/released/mousedyn.gate /etc/security
        cp tests/stacks/released/debian /etc/pam.d/login
        echo 'max-tries = 2' >>/etc/security/mousedyn.toml
        {install} mousedyn-2; grep -x 'max-tries = 2' /etc/security/mousedyn.toml"
    ));
    assert!(said.contains("Updated /etc/pam.d/login"), "{said}");
    assert_eq!(root.sh(query), format!("mousedyn {version}-2\n"));
    root.assert_guarded("login");

    for (version, folder) in [(1, "/etc/pam.d"), (2, "/etc/pam.d"), (3, "/usr/lib/pam.d")] {
        root.sh(&format!(
            "printf '# {version}\\n@include common-auth\\n' >stack"
        ));
        root.sh(&(manager.build_locker)(version, folder));
        let said = root.sh(&format!("{install} locker"));
        let has_warned = said.contains("WARNING: locker was guarded");
        assert_eq!(has_warned, version > 1, "{said}");
        root.sh("mousedyn setup --yes --force --service locker");
    }

    let (is_removed, said) = root.run(&format!("mount --bind -r /etc/pam.d /etc/pam.d; {remove}"));
    assert!(!is_removed, "{said}");
    root.assert_guarded("login");

    root.sh(&format!(
        "{remove}; test -z \"$(grep -rl --exclude=locker.rpmsave pam_mousedyn /etc/pam.d; find /usr -name '*mousedyn*')\"
        ls /var/lib/mousedyn/alice"
    ));
    root.assert_admits("login", &["secret"], true);
    root.assert_admits("login", &["wrong"], false);
}
