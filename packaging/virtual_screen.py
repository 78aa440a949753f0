"""A private X server, with a keyboard for the smoke test."""

import os
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 120


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.02)
    return value


class Screen:
    def __init__(self, display, framebuffer):
        self.display = display
        self._framebuffer = framebuffer

    def pixels(self):
        return self._framebuffer.read_bytes()

    def windows(self):
        """The ids of the mapped windows, by title."""
        found = self._xdotool("search", "--onlyvisible", "--name", ".").split()
        titles = {self._xdotool("getwindowname", window): window for window in found}
        return {title: window for title, window in titles.items() if title}

    def press(self, window, key):
        # No window manager runs here, so nothing else hands out the focus.
        self._xdotool("windowfocus", "--sync", window, "key", key)

    def enter(self, window, text):
        """Replace the text of the focused field, and press Return."""
        self.press(window, "ctrl+a")
        self._xdotool("type", text)
        self._xdotool("key", "Return")

    def _xdotool(self, *arguments):
        # It fails when nothing matches or a window has just closed; callers wait on the outcome.
        return subprocess.run(
            ["xdotool", *arguments],
            env={"PATH": os.environ["PATH"], "DISPLAY": self.display, "LC_ALL": "C.UTF-8"},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        ).stdout.strip()


@contextmanager
def virtual_screen(folder):
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-fbdir", folder]
    command += ["-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (number := server.stdout.readline().strip()):
                raise RuntimeError("Xvfb did not start.")
            yield Screen(f":{number}", folder / "Xvfb_screen0")
        finally:
            server.terminate()
