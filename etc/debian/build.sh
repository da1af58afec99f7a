#!/bin/sh
# build.sh DIR PACKAGE: pack the build in $BUILD as a Debian package in DIR. Needs no root.
set -eu
umask 022
out=${1:?usage: build.sh DIR PACKAGE}
package=${2:?usage: build.sh DIR PACKAGE}
BUILD=${BUILD:-target/release}
version=$("$BUILD/$package" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
root=$out/debian/$package
doc=$root/usr/share/doc/$package
rm -rf "$out/debian" "$out/$package"_*.deb
if [ "$package" = mousedyn ]; then
  parts=etc/debian
  make -s install install-docs BUILD="$BUILD" DESTDIR="$root" PREFIX=/usr
  mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
else
  parts=etc/watch/debian
  make -s install-watch BUILD="$BUILD" DESTDIR="$root" PREFIX=/usr
fi

# The store is postinst's, so that only a purge takes it away.
rm -r "${root:?}/var"
install -m644 -t "$doc" etc/debian/copyright
maintainer=$(sed -n 's/^Maintainer: //p' $parts/control)
printf '%s (%s) unstable; urgency=medium\n\n  * See NEWS.gz.\n\n -- %s  %s\n' "$package" "$version" \
  "$maintainer" "$(date -uR -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" >"$doc/changelog"
rm -f "$doc/CHANGELOG.md"
install -m644 CHANGELOG.md "$doc/NEWS"
gzip -9n "$doc/changelog" "$doc/NEWS" "$root"/usr/share/man/*/*

install -Dm755 -t "$root/DEBIAN" $parts/postinst $parts/prerm $parts/postrm
[ ! -e $parts/triggers ] || install -m644 -t "$root/DEBIAN" $parts/triggers
echo "/etc/security/$package.toml" >"$root/DEBIAN/conffiles"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)
: >"$out/debian/control" # dpkg-shlibdeps wants one
libraries=$(cd "$out" && find "debian/$package/usr" -type f \
  \( -name '*.so' -o -path '*/usr/bin/*' -o -path '*/usr/libexec/*' \) -exec dpkg-shlibdeps -O {} +)
sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/" \
  -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/; s/@LIBRARIES@/${libraries#*=}/" \
  $parts/control >"$root/DEBIAN/control"
dpkg-deb --root-owner-group -Zxz -z1 --build "$root" "$out"
rm -r "$out/debian"
