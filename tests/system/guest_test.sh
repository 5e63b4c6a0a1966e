#!/usr/bin/env bash
# Installs a build into a guest, and runs in_guest.sh there.
#
#   guest_test.sh BUILD [SCENARIO]...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
share=$(mktemp -d)
trap 'rm -rf "$share"' EXIT
chmod 755 "$share"

DESTDIR=$share/root cmake --install "$1" --prefix /usr/local >/dev/null
cp "$here"/{checks,in_guest}.sh "$share"
gst-launch-1.0 -q videotestsrc num-buffers=1 ! video/x-raw,format=Y42B,width=320,height=180 \
  ! jpegenc ! filesink location=/dev/stdout >"$share/bars.jpg"
echo "/share/in_guest.sh ${*:2}" >"$share/job"
"$here/rig/boot" "$share"
