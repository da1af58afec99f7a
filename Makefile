PREFIX ?= /usr/local
CARGO ?= cargo
# libpam looks only beside its own modules, whatever the PREFIX.
PAMDIR ?= $(patsubst %/,%,$(dir $(realpath $(firstword $(wildcard \
	/usr/lib/$(shell uname -m)-linux-gnu*/security/pam_permit.so \
	/usr/lib64/security/pam_permit.so /usr/lib/security/pam_permit.so \
	/lib/*/security/pam_permit.so /lib/security/pam_permit.so)))))

VERSION := $(shell sed -n 's/^version = "\(.*\)"$$/\1/p' Cargo.toml)
BUILD := target/release
BIN := $(DESTDIR)$(PREFIX)/bin/mousedyn
MODULE := $(DESTDIR)$(PAMDIR)/pam_mousedyn.so
# The module has this path built in, so it does not follow PREFIX either. Cargo reads the variable too.
PROGRAM := $(or $(MOUSEDYN_AUTH),/usr/libexec/mousedyn-auth)
AUTH := $(DESTDIR)$(PROGRAM)
SHARE := $(DESTDIR)$(PREFIX)/share
SETTINGS := $(DESTDIR)/etc/security/mousedyn.toml
WATCH := $(DESTDIR)$(PREFIX)/bin/mousedyn-watch
WATCH_SETTINGS := $(DESTDIR)/etc/security/mousedyn-watch.toml
POLICY := $(SHARE)/selinux/packages/mousedyn.cil
EXTENSION := $(SHARE)/gnome-shell/extensions/greeter@mousedyn
UNITS := $(DESTDIR)$(PREFIX)/lib/systemd/system
PAGES := man1/mousedyn.1 man5/mousedyn.toml.5 man8/pam_mousedyn.8
COMPLETIONS := bash:bash-completion/completions/mousedyn zsh:zsh/site-functions/_mousedyn \
	fish:fish/vendor_completions.d/mousedyn.fish
# $(call fill,SOURCE,PLACE) installs a text that names the version or the path of mousedyn-auth.
# Ubuntu's `install` cannot read a pipe into a file that exists.
fill = rm -f $(2); sed -e 's|@VERSION@|$(VERSION)|; s|/usr/libexec/mousedyn-auth|$(PROGRAM)|' \
	-e 's|/usr/libexec/mousedyn\\-auth|$(subst -,\\-,$(PROGRAM))|' $(1) | install -Dm644 /dev/stdin $(2)
# The programs that the tests take from the dev build.
TESTED := mousedyn mousedyn-auth mousedyn-watch mousedyn-watchd
# The guests mostly wait for a hand that moves in real time, so more can run than there are cores.
GUEST := $(CARGO) test --locked --workspace --test guest -- --test-threads 5
MEASURES := benchmark:: desktop:: gnome:: pictures:: study:: upgrades::
# The slow tests are marked as ignored, so that a clean `make test` stays short on two cores.
SLOW := $(if $(filter --ignored,$(ONLY)),,--include-ignored $(addprefix --skip ,$(MEASURES)))
# The README's path, and the logins that depend on whose `login` it is.
SHADOW := the_readme_leads a_user_who_is_not_enrolled alarm::

.PHONY: all module install install-docs version uninstall deb rpm
.PHONY: tested test test-packages lint deny lint-debs guest guest-12 guest-desktop
.PHONY: guest-gnome guest-sudo-rs guest-upgrades pictures bench
.PHONY: accuracy accuracy-days watch deb-watch install-watch uninstall-watch guest-watch bench-watch

all: module
	$(CARGO) build --locked --release -p mousedyn -p mousedyn-auth

# Built by itself, or cargo would turn on in it the features that other programs ask of its crates.
module:
	@etc/need libpam0g-dev
	$(CARGO) build --locked --release -p pam_mousedyn

# Builds nothing, so that root needs no Rust.
install:
	@test -f $(BUILD)/libpam_mousedyn.so || { echo 'Run make first.' >&2; exit 1; }
	@test -n '$(PAMDIR)' || { echo 'No PAM folder was found; set PAMDIR.' >&2; exit 1; }
	@grep -qF '$(PROGRAM)' $(BUILD)/libpam_mousedyn.so || { \
		echo 'The module would not find $(PROGRAM). Give make and make install the same MOUSEDYN_AUTH.' >&2; exit 1; }
	install -Dm755 $(BUILD)/mousedyn '$(BIN)'
	install -Dm755 $(BUILD)/mousedyn-auth '$(AUTH)'
	install -Dm644 $(BUILD)/libpam_mousedyn.so '$(MODULE)'
	test -e '$(SETTINGS)' || install -Dm644 etc/mousedyn.toml '$(SETTINGS)'
	install -dm700 '$(DESTDIR)/var/lib/mousedyn'
	$(call fill,etc/mousedyn.cil,'$(POLICY)')
	install -Dm644 -t '$(EXTENSION)' etc/gnome/*
	set -e; for unit in etc/systemd/*; do $(call fill,$$unit,'$(UNITS)'/$${unit##*/}); done
	set -e; for page in $(PAGES); do $(call fill,etc/man/$${page#*/},'$(SHARE)'/man/$$page); done
	set -e; for pair in $(COMPLETIONS); do \
		rm -f '$(SHARE)'/$${pair#*:}; \
		$(BUILD)/mousedyn completions $${pair%:*} | install -Dm644 /dev/stdin '$(SHARE)'/$${pair#*:}; \
	done
	test -n '$(DESTDIR)' || '$(BIN)' upgrade || true

# For packages.
install-docs:
	install -Dm644 -t '$(SHARE)/doc/mousedyn' README.md CHANGELOG.md SECURITY.md
	install -Dm644 -t '$(SHARE)/doc/mousedyn/docs' docs/*.md
	install -Dm644 -t '$(SHARE)/doc/mousedyn/docs/research' docs/research/*.md

version:
	@echo $(VERSION)

# A line in pam.d that names a missing module locks everyone out, so the lines go first.
uninstall:
	test -n '$(DESTDIR)' || '$(BIN)' setup --undo --yes
	rm -f '$(BIN)' '$(MODULE)' '$(AUTH)' '$(POLICY)' '$(UNITS)'/mousedyn-auth*
	rm -rf '$(EXTENSION)'
	for page in $(PAGES); do rm -f '$(SHARE)'/man/$$page; done
	for pair in $(COMPLETIONS); do rm -f '$(SHARE)'/$${pair#*:}; done
	@echo 'Kept: /etc/security/mousedyn.toml, and the templates in /var/lib/mousedyn.'

deb: all
	@etc/need dpkg-dev
	etc/debian/build.sh target/deb mousedyn

rpm: all
	@etc/need rpm
	rm -rf target/rpm
	rpmbuild -bb --define 'tree $(CURDIR)' --define 'build_folder $(BUILD)' --define 'tree_version $(VERSION)' \
		--define '_topdir $(CURDIR)/target/rpmbuild' --define '_rpmdir $(CURDIR)/target/rpm' \
		--define '_rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' etc/rpm/mousedyn.spec

# The module as it is shipped, and a quick build of the rest, stripped to be copied into a guest.
tested: module
	@etc/need libcrypt-dev binutils
	$(CARGO) build --locked --workspace --all-targets
	install -Ds -t target/tested $(addprefix target/debug/,$(TESTED)) target/release/libpam_mousedyn.so

# The guest is built while the rest compiles.
test:
	@tests/rig/build.sh target/rig & rig=$$!; \
	$(MAKE) tested && $(CARGO) test --locked --workspace || { wait; exit 1; }; \
	if wait $$rig; then $(MAKE) -o tested guest SLOW=; \
	elif [ $$? = 77 ] && [ -z "$$CI" ]; then echo 'SKIPPED: the tests in the guest.'; \
	else exit 1; fi

guest: tested
	@etc/need dpkg-dev
	BUILD=target/tested etc/debian/build.sh target/tested/deb mousedyn
	$(GUEST) $(SLOW) $(ONLY)

# Debian 12 has shadow's `login`, where 13 has util-linux's. What is built on 13 does not run there.
guest-12: tested
	tests/rig/build.sh target/rig-12 12
	MOUSEDYN_RIG=target/rig-12 $(MAKE) -o tested guest ONLY='$(SHADOW)'

# Greeters, lockers and terminal windows, in a larger guest with systemd and Xorg.
guest-desktop: tested
	tests/rig/build.sh target/rig-desktop desktop
	BUILD=target/tested etc/debian/build.sh target/tested/deb mousedyn
	MOUSEDYN_RIG=target/rig-desktop $(CARGO) test --locked --workspace --test guest -- \
		--test-threads 2 --ignored desktop::$(ONLY)

# The tests of sudo, with sudo-rs in its place as on Ubuntu.
guest-sudo-rs: tested
	tests/rig/build.sh target/rig
	$(CARGO) install --locked --debug --root target/sudo-rs --features pam-login --bin sudo sudo-rs@0.2.15
	MOUSEDYN_SUDO_RS=$(CURDIR)/target/sudo-rs/bin/sudo $(MAKE) -o tested guest ONLY='$(or $(ONLY),sudo)'

# From each earlier release, enrolled and guarded by its own programs, to this one.
guest-upgrades: tested
	@etc/need dpkg-dev
	tests/rig/build.sh target/rig-desktop desktop
	tests/rig/released.sh target/released 824cb83 6d3b9f4
	BUILD=target/tested etc/debian/build.sh target/tested/deb mousedyn
	MOUSEDYN_RIG=target/rig-desktop $(GUEST) --ignored upgrades::$(ONLY)

# gdm, GNOME and polkit. One guest at a time, since each needs a whole core.
guest-gnome: tested
	tests/rig/build.sh target/rig-gnome gnome
	BUILD=target/tested etc/debian/build.sh target/tested/deb mousedyn
	MOUSEDYN_RIG=target/rig-gnome $(CARGO) test --locked --workspace --test guest -- \
		--test-threads 1 --ignored gnome::$(ONLY)

# The RPM and Arch's package, with the real rpm, pacman, authselect and SELinux tools, in a scratch root.
test-packages: tested
	tests/rig/packagers.sh target/packagers
	MOUSEDYN_AUTH=/usr/lib/mousedyn/mousedyn-auth $(CARGO) build --locked --workspace
	install -Ds -t target/tested/arch $(addprefix target/debug/,$(TESTED) libpam_mousedyn.so)
	$(CARGO) test --locked --workspace --test packages -- $(ONLY)

pictures: tested
	tests/rig/build.sh target/rig
	$(GUEST) --ignored pictures::a_login
	$(GUEST) --ignored pictures::every_screen

bench: all
	$(CARGO) build --locked --release -p mousedyn-bench
	unshare --map-root-user --mount sh -ec 'mount -t tmpfs -o mode=755 none /usr/libexec; mount -t tmpfs -o mode=755 none /run; \
		mount -t tmpfs -o mode=755 none /var/lib; mkdir -m700 /var/lib/mousedyn; \
		cp $(BUILD)/mousedyn-auth /usr/libexec; $(BUILD)/mousedyn-bench $(BUILD)/libpam_mousedyn.so'
	tests/rig/build.sh target/rig
	MOUSEDYN_BUILD=$(BUILD) $(GUEST) --ignored --nocapture benchmark

# The first table of docs/research/accuracy.md, measured on a folder of studies.
accuracy:
	@test -n '$(STUDIES)' || { echo 'Name the studies: make accuracy STUDIES=FOLDER' >&2; exit 1; }
	@etc/need jq
	$(CARGO) build --locked --release -p mousedyn
	@bench/accuracy.sh $(BUILD)/mousedyn '$(STUDIES)'

# A trial period and the days after it, through the policy of login, on one study that has days.
accuracy-days:
	@test -n '$(STUDY)' || { echo 'Name the study: make accuracy-days STUDY=FOLDER' >&2; exit 1; }
	MOUSEDYN_STUDY='$(abspath $(STUDY))' $(CARGO) test --locked -p mousedyn-flow --test policy -- \
		--ignored --nocapture study::

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked --workspace --test guest --test packages --test systemd -- -D warnings

deny:
	$(CARGO) deny --locked check licenses sources bans

lint-debs: tested
	@etc/need dpkg-dev lintian
	set -e; for package in mousedyn mousedyn-watch; do \
		BUILD=target/tested etc/debian/build.sh target/linted $$package; \
	done
	lintian --fail-on error target/linted/*.deb

watch:
	$(CARGO) build --locked --release -p mousedyn-watch -p mousedyn-watchd

deb-watch: watch
	@etc/need dpkg-dev
	etc/debian/build.sh target/deb mousedyn-watch

install-watch:
	@test -f $(BUILD)/mousedyn-watch || { echo 'Run make watch first.' >&2; exit 1; }
	install -Dm755 $(BUILD)/mousedyn-watch '$(WATCH)'
	install -Dm755 $(BUILD)/mousedyn-watchd '$(WATCH)d'
	test -e '$(WATCH_SETTINGS)' || install -Dm644 etc/watch/mousedyn-watch.toml '$(WATCH_SETTINGS)'
	install -dm700 '$(DESTDIR)/var/lib/mousedyn-watch'
	install -Dm644 -t '$(UNITS)' etc/watch/*.service
	$(call fill,etc/watch/mousedyn-watch.8,'$(SHARE)/man/man8/mousedyn-watch.8')
	install -Dm644 -t '$(SHARE)/doc/mousedyn-watch' docs/watch.md
	install -Dm644 -t '$(SHARE)/doc/mousedyn-watch/research' docs/research/watch.md

uninstall-watch:
	test -n '$(DESTDIR)' || systemctl disable --now mousedyn-watch
	rm -f '$(WATCH)' '$(WATCH)d' '$(UNITS)'/mousedyn-watch*.service '$(SHARE)/man/man8/mousedyn-watch.8'
	rm -rf '$(SHARE)/doc/mousedyn-watch'
	@echo 'Kept: /etc/security/mousedyn-watch.toml, and the profiles in /var/lib/mousedyn-watch.'

# With systemd as init, and input in real time: too slow for `make test`.
guest-watch: deb-watch
	tests/rig/build.sh target/rig
	$(CARGO) build --locked -p mousedyn-watch --example player
	$(CARGO) test --locked -p mousedyn-watch --test systemd -- --show-output

bench-watch:
	$(CARGO) bench --locked -p mousedyn-watch --bench cost
