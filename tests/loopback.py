"""A catalogue whose one entry is served from this machine."""

import hashlib
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tdcs_gui.data import catalogue


@pytest.fixture
def served(faces, tmp_path, monkeypatch):
    """Yields the served ZIP file and its server."""
    archive = Path(shutil.make_archive(tmp_path / "served", "zip", faces))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/served.zip"
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        entry = replace(catalogue.catalogue()["orl"], url=url, sha256=digest)
        fields = "\n".join(f'{name} = "{value}"' for name, value in vars(entry).items())
        (tmp_path / "catalogue.toml").write_text(f"[orl]\n{fields}", "utf-8")
        monkeypatch.setattr(catalogue, "resource", tmp_path.joinpath)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield archive, server
        server.shutdown()
