#!/usr/bin/env bash
# Sourced by the system tests, on the host and in the guest.
set -euo pipefail

# The tests define this to show what would explain a failure.
show_evidence() { :; }

fail() {
  echo "FAILED: $*"
  show_evidence || true
  exit 1
}

step() { echo "[${SECONDS}s] $*"; }

check() { "$@" || fail "$*"; }

not() { ! "$@"; }

# Waits for a command to succeed. The limit is generous, since it only decides when to give up.
eventually() {
  local deadline=$((SECONDS + 90))
  until "$@" 2>/dev/null; do
    ((SECONDS < deadline)) || fail "eventually $*"
    sleep 0.2
  done
}

# status_is JQ-CONDITION
status_is() { [[ $(satinctl --json status | jq "$1") == true ]]; }

frames_flow() {
  local before
  before=$(satinctl --json status | jq .frames_out)
  eventually status_is ".state == \"streaming\" and .frames_out > $before + 2"
}
