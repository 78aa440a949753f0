"""What the window calls the fields that a reader found."""

import re

_PATH_PARTS = {"folder": "Folder, level {}", "name": "File name, part {}"}


def field_title(name: str) -> str:
    """Spell out the readers' `folder1` and `name2`. Columns and variables keep their names."""
    if name == "shared-names":
        return "Names that both have"
    match = re.fullmatch(r"(folder|name)(\d)", name)
    return _PATH_PARTS[match[1]].format(match[2]) if match else name
