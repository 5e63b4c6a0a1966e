#!/usr/bin/env bash
# Installs a build to a new prefix, and uses the plugin from there as a user would.
set -euo pipefail
build=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$build" --prefix "$work/prefix" >/dev/null
plugin=$(find "$work/prefix" -path '*/gstreamer-1.0/libgstsatin.so')
export GST_PLUGIN_PATH=${plugin%/*} GST_REGISTRY=$work/registry.bin

page=$(gst-inspect-1.0 satinsmooth)
for expected in "$plugin" sigma-s sigma-r sigma-map strength features exponent backend threads \
  stats '"retrain"'; do
  grep -qF -- "$expected" <<<"$page" || { echo "gst-inspect-1.0 lacks $expected"; exit 1; }
done

if ldd "$plugin" | grep -E 'opencv_(imgcodecs|ximgproc)'; then
  echo "these libraries double a pipeline's memory"
  exit 1
fi

checksum() {
  gst-launch-1.0 -q videotestsrc num-buffers=12 ! video/x-raw,format=NV12,width=640,height=360 \
    ! "$@" ! fdsink | md5sum
}
plain=$(checksum identity)
smooth=$(checksum satinsmooth threads=1)
[[ $smooth != "$plain" ]] || { echo "the filter changed nothing"; exit 1; }
[[ $(checksum satinsmooth threads=3) == "$smooth" ]] || { echo "two runs differ"; exit 1; }
[[ $(checksum satinsmooth strength=0) == "$plain" ]] || { echo "strength=0 changed bytes"; exit 1; }
