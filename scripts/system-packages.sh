#!/bin/sh
# Makes sure of the system packages for `run`, `test`, `bench` or `ports`.
# As root on Debian or Ubuntu it installs them. Otherwise it says what to install.
set -eu
PATH="$PATH:/sbin:/usr/sbin"
missing=""

library() { ldconfig -p | grep -q "$1" || missing="$missing $2"; }
program() { command -v "$1" >/dev/null || missing="$missing $2"; }

[ "$(uname)" = Linux ] || exit 0
"${PYTHON:-python3}" -c "import ensurepip" 2>/dev/null || missing="$missing python3-venv"
library libEGL.so.1 libegl1
library libGL.so.1 libgl1
library libfontconfig.so.1 libfontconfig1
if [ "$1" != run ]; then
    library libEGL_mesa.so.0 "libegl-mesa0 libgl1-mesa-dri"
    program chromium chromium
    program ffmpeg ffmpeg
    program firefox-esr firefox-esr
    program git git
    program npm npm
    program pdftoppm poppler-utils
    program WebKitWebDriver webkit2gtk-driver
    program xdotool xdotool
    program Xvfb xvfb
    fc-list :lang=ja 2>/dev/null | grep -q . || missing="$missing fontconfig fonts-noto-cjk"
    fc-list 2>/dev/null | grep -q DejaVuSans || missing="$missing fonts-dejavu-core"
    fc-list 2>/dev/null | grep -q Lohit-Devanagari || missing="$missing fonts-lohit-deva"
fi
if [ "$1" = bench ]; then
    pkg-config --exists cairo 2>/dev/null || missing="$missing libcairo2-dev pkg-config gcc"
fi
if [ "$1" = ports ]; then
    program ip iproute2
    program qemu-aarch64 qemu-user
    program wine "wine wine64"
    program x86_64-w64-mingw32-ld binutils-mingw-w64-x86-64
    program xauth xauth
fi

[ -n "$missing" ] || exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
else
    echo "Some system packages are missing. On Debian or Ubuntu, run:" >&2
    echo "    sudo apt-get install$missing" >&2
    exit 1
fi
