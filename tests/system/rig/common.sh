#!/usr/bin/env bash
# Sourced by the rig's scripts. The rig's files are large and outlast a checkout.
set -euo pipefail
RIG=${SATIN_RIG:-${XDG_CACHE_HOME:-$HOME/.cache}/satin-rig}
mkdir -p "$RIG"
cd "$RIG"
