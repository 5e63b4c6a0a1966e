#!/usr/bin/env bash
# The installed units against the kernel's vivid camera and each version of v4l2loopback.
# It loads modules and rewrites /etc, so it runs only in the rig's guest.
# shellcheck source=tests/system/checks.sh
source "$(dirname "$0")/checks.sh"
[[ $(</etc/hostname) == rig ]] || fail "this is not the rig's guest"

modules=/lib/modules/$(uname -r)/updates
camera=/dev/video0
call=/tmp/call.yuv
frame_bytes=$((320 * 180 * 2))

show_evidence() {
  satinctl status
  find "/proc/$(systemctl show -P MainPID satin)/fd" -lname "/dev/video*" -printf "%f %l\n"
  journalctl -n 15 --no-pager -o cat -t satind -u satin
}

install_satin() {
  cp -a /share/root/usr/local/. /usr/local
  udevadm control --reload

  # Emulation is slow: small frames, and only the plugins that are needed for GStreamer to scan.
  mkdir -p /etc/satin /etc/systemd/{system,user}/satin.service.d /usr/local/few-plugins
  printf '[output]\nwidth = 320\nheight = 180\nfps = 10\n' >/etc/satin/satin.toml
  ln -s /usr/lib/*/gstreamer-1.0/libgst{app,coreelements,pango,videoconvertscale}.so \
    /usr/local/few-plugins
  printf '[Service]\nEnvironment=GST_PLUGIN_SYSTEM_PATH=/usr/local/few-plugins\n' |
    tee /etc/systemd/{system,user}/satin.service.d/rig.conf >/dev/null
  systemctl daemon-reload

  echo 'member:x:1000:100::/home/member:/bin/sh' >>/etc/passwd
  sed -i 's/^video:.*/&member/' /etc/group
  install -d -o 1000 /home/member
  modprobe vivid n_devs=1 node_types=0x1 num_inputs=1 input_types=0 vid_cap_nr=0
}

# load_loopback VERSION [OPTION]...
load_loopback() {
  systemctl stop satin
  modprobe -r v4l2loopback
  umount "$modules/v4l2loopback.ko" 2>/dev/null || true
  mount --bind "$modules/v4l2loopback-$1"* "$modules/v4l2loopback.ko"
  modprobe v4l2loopback "${@:2}"
  eventually test -e /dev/satin
}

start_satin() {
  systemctl restart satin
  eventually status_is '.outputs[0].up'
}

begin_call() {
  rm -f "$call"
  v4l2-ctl -d /dev/satin --stream-mmap --stream-to="$call" &>/dev/null &
  reader=$!
}

end_call() {
  check kill "$reader"
  wait "$reader" || true
  eventually status_is '.state == "idle"'
  eventually not is_camera_open
}

is_camera_open() {
  [[ $(find "/proc/$(systemctl show -P MainPID satin)/fd" -lname '/dev/video*' | wc -l) -gt 1 ]]
}

# The first pixel tells them apart: the placeholder is dark grey there, and vivid's bars are light.
is_placeholder() { [[ $(od -An -tu1 -N2 -j "$2" "$1") =~ ^\ +44\ +128$ ]]; }
last_frame() { echo $((($(stat -c %s "$call") / frame_bytes - 1) * frame_bytes)); }
reader_sees_placeholder() { (($(last_frame) >= 0)) && is_placeholder "$call" "$(last_frame)"; }

reader_sees_camera() {
  eventually test -s "$call"
  local before
  before=$(last_frame)
  is_new_picture() { (($(last_frame) > before + frame_bytes)) && ! reader_sees_placeholder; }
  eventually is_new_picture
}

unplug() { echo vivid.0 >/sys/bus/platform/drivers/vivid/unbind; }
replug() { echo vivid.0 >/sys/bus/platform/drivers/vivid/bind; }
loopback_names() { cat /sys/devices/virtual/video4linux/*/name | sort | paste -sd,; }
log_has_once() { [[ $(journalctl -o cat _PID="$(systemctl show -P MainPID satin)" | grep -c "$1") == 1 ]]; }
as_user() { setpriv --reuid="$1" --regid=100 --init-groups "${@:2}"; }

# The output goes to a variable first, since doctor exits with an error.
doctor_says() {
  local findings
  findings=$(satinctl doctor 2>&1) || true
  grep -q "$1" <<<"$findings"
}

test_module() {
  step "module $1: the camera is listed, and closed, while nobody watches"
  load_loopback "$1"
  start_satin
  check grep -q 'Video Capture' <(v4l2-ctl -d /dev/satin --info)
  check status_is '.state == "idle" and .watched == false'
  check not is_camera_open

  step "probing, or holding the device open, does not start the camera"
  exec 7</dev/satin
  for _ in 1 2 3 4; do v4l2-ctl -d /dev/satin --all --list-formats-ext >/dev/null; done
  check status_is '.state == "idle" and .frames_out == 0'
  exec 7<&-

  step "a reader gets the camera, and probes do not interrupt it"
  begin_call
  reader_sees_camera
  local frames
  frames=$(stat -c %s "$call")
  for _ in {1..8}; do v4l2-ctl -d /dev/satin --all >/dev/null; done
  sleep 4 # Longer than any sign of a reader lasts without being renewed.
  check status_is '.state == "streaming" and .watched'
  check log_has_once 'streaming from vivid'
  check test "$(stat -c %s "$call")" -gt "$frames"

  step "unplugging shows a placeholder, and replugging restores the picture and the controls"
  satinctl set camera.brightness 200 >/dev/null
  unplug
  eventually status_is '.problem | test("unplugged")'
  eventually reader_sees_placeholder
  replug
  reader_sees_camera
  camera=$(satinctl --json status | jq -r .source.device)
  check grep -q 200 <(v4l2-ctl -d "$camera" -C brightness)
  check log_has_once unplugged

  step "a silent stall is reported, and ends"
  v4l2-ctl -d "$camera" -c percentage_of_dropped_buffers=100
  eventually status_is '.state != "streaming" and .fps == 0 and .problem != null'
  eventually reader_sees_placeholder
  v4l2-ctl -d "$camera" -c percentage_of_dropped_buffers=0
  reader_sees_camera

  step "the picture returns to the same reader after a restart"
  start_satin
  frames_flow
  reader_sees_camera
  end_call

  step "the next reader, using read(), sees nothing of that call and starts the camera"
  dd if=/dev/satin of="$call" bs="$frame_bytes" status=none &
  reader=$!
  reader_sees_camera
  check is_placeholder "$call" 0
  end_call
}

test_faults() {
  step "a call app that has the device open before the service starts"
  load_loopback 0.12
  exec 7</dev/satin
  start_satin
  begin_call
  reader_sees_camera
  exec 7<&-
  camera=$(satinctl --json status | jq -r .source.device)

  step "a stream error, a failure to start, and a crash"
  for fault in inject_fatal_streaming_error "inject_vidioc_streamon_error=1,inject_fatal_streaming_error"; do
    v4l2-ctl -d "$camera" -c "$fault=1"
    sleep 3
    frames_flow
  done
  systemctl kill -s KILL satin
  eventually status_is '.state == "streaming"'
  reader_sees_camera

  step "a freeze, as in suspend"
  systemctl kill -s STOP satin
  sleep 4
  systemctl kill -s CONT satin
  frames_flow
  end_call

  step "a busy camera is named, and taken when it is free"
  v4l2-ctl -d "$camera" --stream-mmap &>/dev/null &
  local rival=$!
  eventually doctor_says "held by v4l2-ctl (process $rival)"
  begin_call
  eventually status_is '.problem | test("busy")'
  eventually reader_sees_placeholder
  kill "$rival"
  reader_sees_camera

  step "switching by name, and always-on"
  check grep -q '^\* vivid' <(satinctl camera)
  satinctl camera VIV >/dev/null
  frames_flow
  end_call
  satinctl set camera.always-on true >/dev/null
  frames_flow
}

test_formats() {
  step "the default format"
  load_loopback 0.13
  mv /etc/satin/satin.toml /tmp
  start_satin
  check grep -q "1280/720.*'YUYV'.*Limited Range.*second: 30.000" <(v4l2-ctl -d /dev/satin -V -P | paste -s)
  mv /tmp/satin.toml /etc/satin

  step "a size that is changed during a call reaches the loopback after it"
  start_satin
  begin_call
  reader_sees_camera
  satinctl set output.width 160 output.height 90 >/dev/null
  frames_flow
  reader_sees_camera
  end_call
  eventually status_is '.outputs[0].detail | endswith("160x90")'

  step "an MJPEG camera, played by another loopback"
  load_loopback 0.15
  local other
  other=/dev/$(basename "$(dirname "$(grep -l OBS /sys/class/video4linux/*/name)")")
  v4l2-ctl -d "$other" --set-fmt-video-out width=320,height=180,pixelformat=MJPG
  v4l2-ctl -d "$other" -c keep_format=1
  while sleep 0.2; do dd if=/share/bars.jpg bs=1M status=none; done >"$other" &
  local player=$!
  start_satin
  satinctl camera obs >/dev/null
  begin_call
  reader_sees_camera
  check status_is '(.source.mode | startswith("MJPEG")) and .frames_corrupt == 0'
  end_call
  kill "$player"
  wait "$player" || true
  sleep 1 # For its last write.

  step "a loopback that is locked to another format"
  for version in 0.12 0.13 0.15; do
    load_loopback "$version"
    exec 7<>/dev/satin
    v4l2-ctl -d /dev/satin --set-fmt-video-out width=240,height=320,pixelformat=YU12
    v4l2-ctl -d /dev/satin -c keep_format=1
    dd if=/dev/zero of=/dev/satin bs="$frame_bytes" count=1 status=none
    exec 7<&-
    start_satin
    check status_is '.outputs[0].detail | endswith("I420 240x320")'
    begin_call
    frames_flow
    # Bars above, and the picture in the middle.
    is_fitted() {
      [[ $(od -An -tu1 -N1 -j "$(last_frame)" "$call") -eq 16 &&
        $(od -An -tu1 -N1 -j $(($(last_frame) + 240 * 200 + 5)) "$call") -gt 100 ]]
    }
    eventually is_fitted
    end_call
  done
}

test_setup() {
  step "doctor, without a daemon"
  systemctl stop satin
  modprobe -r v4l2loopback
  check doctor_says 'sudo modprobe v4l2loopback'
  modprobe --ignore-install v4l2loopback card_label=Satin
  eventually doctor_says exclusive_caps

  step "loopbacks for OBS are left as they were asked for"
  load_loopback 0.12
  check test "$(loopback_names)" = "OBS Virtual Camera,Satin"
  echo 'options v4l2loopback video_nr=20,21 card_label="My OBS,Other"' >/tmp/obs.conf
  install -D /tmp/obs.conf /etc/modprobe.d/obs.conf
  load_loopback 0.12 exclusive_caps=1
  check test "$(loopback_names)" = "My OBS,Other,Satin"
  check grep -qx 'My OBS' /sys/class/video4linux/video20/name
  rm /etc/modprobe.d/obs.conf

  step "the sandbox, the socket's group, and saving"
  start_satin
  check systemd-analyze security --threshold=20 satin.service >/dev/null
  check as_user member satinctl set sigma-r 0.2 >/dev/null
  check grep -q 'usermod -aG video' <(as_user nobody satinctl status 2>&1)
  check grep -q 'fault group' <(as_user nobody satinctl doctor 2>&1)
  check as_user member satinctl save >/dev/null
  start_satin
  check test "$(satinctl get sigma-r)" = 0.2
  check satinctl doctor >/dev/null
  satinctl reset >/dev/null
  satinctl save >/dev/null

  step "controls go back to how they were found, and doctor knows a camera that has gone"
  camera=$(satinctl --json camera | jq -r '.[0].device')
  v4l2-ctl -d "$camera" -c brightness=77
  satinctl set camera.always-on true camera.brightness 200 camera.source vivid >/dev/null
  has_brightness() { grep -q "$1" <(v4l2-ctl -d "$camera" -C brightness); }
  eventually has_brightness 200
  frames_flow
  satinctl reset camera.brightness >/dev/null
  eventually has_brightness 77
  satinctl reset >/dev/null
  eventually not is_camera_open
  unplug
  check doctor_says 'satinctl camera auto'
  replug

  step "the watchdog restarts a daemon that hangs"
  local hung
  hung=$(systemctl show -P MainPID satin)
  kill -STOP "$hung"
  is_replaced() { [[ $(systemctl show -P MainPID satin) != @(0|"$hung") ]] && status_is '.outputs[0].up'; }
  eventually is_replaced

  step "the user service waits for the loopback, takes it over, and stops cleanly"
  mkdir -p /etc/systemd/system/user@.service.d
  printf '[Service]\nEnvironment=XDG_RUNTIME_DIR=/run/user/%%i\n' >/etc/systemd/system/user@.service.d/rig.conf
  systemctl daemon-reload
  systemctl start user@1000
  export XDG_RUNTIME_DIR=/run/user/1000
  as_user member env HOME=/home/member systemctl --user -q enable --now satin
  check status_is '.outputs[0].detail | test("another satind")'
  systemctl stop satin
  check test "$(systemctl show -P Result satin)" = success
  eventually status_is '.outputs[0].up'
  begin_call
  reader_sees_camera
  kill "$reader"
  systemctl stop user@1000
  unset XDG_RUNTIME_DIR
}

install_satin
(($#)) || set -- 0.12 0.13 0.15 faults formats setup
for scenario in "$@"; do
  if [[ $scenario == 0.* ]]; then test_module "$scenario"; else "test_$scenario"; fi
done
step passed
