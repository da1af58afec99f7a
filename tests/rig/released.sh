#!/bin/sh
# released.sh DIR COMMIT...: build each of these earlier releases from git's history, in the cache DIR.
#
# Leaves in DIR/COMMIT: the Debian package, and the puppet that knows that release's screens.
set -eu
mkdir -p "${1:?usage: released.sh DIR COMMIT...}"
dir=$(realpath "$1")
shift
for commit; do
  [ ! -d "$dir/$commit" ] || continue
  rm -rf "$dir/source"
  mkdir "$dir/source"
  git archive -o "$dir/source.tar" "$commit"
  # With fresh dates, or cargo would take the crates of the release before as up to date.
  tar -xmf "$dir/source.tar" -C "$dir/source"
  (
    cd "$dir/source"
    programs=mousedyn
    [ ! -d auth ] || programs="$programs mousedyn-auth"
    # shellcheck disable=SC2046,SC2086
    ${CARGO:-cargo} build --locked --target-dir "$dir/build" $(printf -- '-p %s ' $programs pam_mousedyn mousedyn-tests)
    for file in $programs libpam_mousedyn.so puppet; do install -Ds -t built "$dir/build/debug/$file"; done
    BUILD=built etc/debian/build.sh packed mousedyn
    mv built/puppet packed
    mv packed "$dir/$commit"
  )
  rm -r "$dir/source" "$dir/source.tar"
done
