#!/usr/bin/env bash
# Draws the README's pictures. It needs `surefoot` and `ffmpeg` on the PATH.
set -euo pipefail
cd "$(dirname "$0")"
drawn="$(mktemp -d)"
trap 'rm -r "$drawn"' EXIT

surefoot render crowd.toml --frames 22 --size 1600x700 -o crowd.png

surefoot render station --frames 1100 --size 1600x700 -o station.png

surefoot strip --agent 115 --frames 291..326 --compare -o "$drawn/modes.png"
ffmpeg -v error -y -i "$drawn/modes.png" -vf scale=1400:-1:flags=lanczos -pred mixed modes.png

surefoot render walk.toml --frames 60..239 --fps 20 --start-frame 0 --size 600x256 -o "$drawn"
ffmpeg -v error -y -framerate 20 -i "$drawn/frame_%05d.png" \
    -vf 'split[frames][sample];[sample]palettegen[palette];[frames][palette]paletteuse=dither=none' walk.gif
