#!/usr/bin/env bash
# The daemon against a private session bus, PipeWire and WirePlumber, read by GStreamer and Chromium.
#
#   pipewire_test.sh BUILD
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/system/checks.sh
source "$here/checks.sh"

if [[ -z ${SATIN_SESSION:-} ]]; then
  SATIN_SESSION=$(mktemp -d)
  trap 'rm -rf "$SATIN_SESSION"' EXIT
  export SATIN_SESSION XDG_RUNTIME_DIR=$SATIN_SESSION XDG_CONFIG_HOME=$SATIN_SESSION/config \
    XDG_STATE_HOME=$SATIN_SESSION/state XDG_DATA_HOME=$SATIN_SESSION/data PATH=$1/bin:$PATH
  unset PIPEWIRE_RUNTIME_DIR PIPEWIRE_REMOTE WAYLAND_DISPLAY
  dbus-run-session -- "$0" 2>"$SATIN_SESSION/errors.log" || {
    tail -n 5 "$SATIN_SESSION/errors.log"
    exit 1
  }
  exit
fi
cd "$SATIN_SESSION"
export DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS # Keeps rtkit look-ups on the private bus.
# shellcheck disable=SC2046 # One word for each job.
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT

show_evidence() {
  satinctl status
  tail -n 10 {satind,chromium}.log
}

# No Bluetooth and no real devices.
scripts=$XDG_CONFIG_HOME/wireplumber
mkdir -p "$scripts"/{bluetooth,main}.lua.d
: >"$scripts/bluetooth.lua.d/90-enable-all.lua"
grep -v _monitor.enable /usr/share/wireplumber/main.lua.d/90-enable-all.lua \
  >"$scripts/main.lua.d/90-enable-all.lua"

lists() { grep -q "$2" <(pw-cli ls "$1"); }

start_pipewire() {
  pipewire &>pipewire.log &
  server=$!
  eventually lists Core pipewire
  wireplumber &>wireplumber.log &
  manager=$!
  eventually lists Metadata '"default"'
  eventually lists Node '"Satin"'
}

# read_frames CAPS BYTES-A-FRAME
read_frames() {
  check timeout 60 gst-launch-1.0 -q pipewiresrc target-object=satin num-buffers=20 always-copy=true \
    ! "video/x-raw,$1" ! filesink location=frames.raw
  check test "$(stat -c %s frames.raw)" = $((20 * $2))
  check not cmp -s <(tail -c "$2" frames.raw) <(tail -c $((2 * $2)) frames.raw | head -c "$2")
}

step "the node appears when PipeWire starts after the daemon"
satind --source 'gst:videotestsrc is-live=true pattern=ball' --output pipewire &>satind.log &
eventually status_is '.outputs[0].up == false'
start_pipewire
check status_is '.state == "idle" and .frames_out == 0'

step "consumers get moving frames in the size and format that they ask for, on demand"
read_frames format=YUY2,width=1280,height=720 $((1280 * 720 * 2))
eventually status_is '.state == "idle"'
read_frames format=I420,width=640,height=480 $((640 * 480 * 3 / 2))

step "a change of format does not end a call"
gst-launch-1.0 -q pipewiresrc target-object=satin always-copy=true ! video/x-raw,format=YUY2 \
  ! filesink location=call.raw &
consumer=$!
frames_flow
satinctl set output.fps 15 output.width 640 >/dev/null
has_grown() { (($(stat -c %s call.raw) > $1 + 10 * 1280 * 720 * 2)); }
eventually has_grown "$(stat -c %s call.raw)"
satinctl reset >/dev/null
kill "$consumer"
eventually status_is '.state == "idle"'

step "the node returns after PipeWire restarts"
kill "$manager" "$server"
wait "$manager" "$server" || true
eventually status_is '.outputs[0].up == false'
start_pipewire
read_frames format=YUY2 $((1280 * 720 * 2))

step "Chromium gets moving frames"
# The display must exist before anything starts the portal.
Xvfb -displayfd 5 -nolisten tcp 5>display &>xvfb.log &
eventually test -s display
export DISPLAY XDG_CURRENT_DESKTOP=GNOME NO_AT_BRIDGE=1
DISPLAY=:$(<display)
dbus-update-activation-environment DISPLAY XDG_CURRENT_DESKTOP NO_AT_BRIDGE
# Answers the camera dialog, in this run's own throw-away permission store.
store=org.freedesktop.impl.portal.PermissionStore
gdbus call --session -d $store -o "/${store//.//}" -m $store.SetPermission \
  devices true camera '' "['yes']" >/dev/null

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND'
  --password-store=basic --use-fake-ui-for-media-stream --enable-features=WebRtcPipeWireCamera
  --enable-logging=stderr --user-data-dir="$SATIN_SESSION/profile")
((EUID != 0)) || flags+=(--no-sandbox)
chromium "${flags[@]}" "file://$here/camera.html" &>chromium.log &
browser=$!
eventually grep -q 'RESULT' chromium.log
check grep -o 'RESULT Satin 1280x720: 10 different frames' chromium.log
kill "$browser"
eventually status_is '.state == "idle"'
step passed
