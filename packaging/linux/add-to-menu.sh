#!/bin/sh
# Add TDCS Studio to this user's application menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
# Desktop entries escape a command twice: as a quoted argument, then as a string.
program=$(printf '%s' "$here/tdcs-gui" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
icon=$(printf '%s' "$here/tdcs-studio.png" | sed 's/\\/\\\\/g')
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/tdcs-studio.desktop"
    printf 'Exec="%s" %%f\nIcon=%s\n' "$program" "$icon"
} >"$menu/tdcs-studio.desktop"
echo "Wrote $menu/tdcs-studio.desktop. Delete that file to undo this."
