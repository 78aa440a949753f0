import hashlib
import re
from http.server import SimpleHTTPRequestHandler

from tdcs_gui.data.catalogue import catalogue


def test_a_download_shows_terms_and_progress_and_opens(served, tdcs):
    assert "Olivetti" in tdcs("download").out
    printed = tdcs("download", "orl")
    assert "Olivetti" in printed.err
    assert "Downloading" in printed.err
    assert tdcs.json("info", printed.out.strip())["images"] == 48


def test_a_wrong_checksum_keeps_nothing(served, tdcs):
    served[0].write_bytes(b"something else")
    assert "checksum is wrong" in tdcs.error("download", "orl")
    assert not list(catalogue()["orl"].path.parent.iterdir())


def test_offline_it_says_where_to_get_the_file_and_accepts_it(served, tdcs, faces):
    archive, server = served
    server.shutdown()
    server.server_close()
    assert catalogue()["orl"].url in tdcs.error("download", "orl")
    assert "checksum differs" in tdcs.error("download", "orl", "--file", faces / "p1/1.png")
    tdcs("download", "orl", "--file", archive)
    assert catalogue()["orl"].path.read_bytes() == archive.read_bytes()


def test_the_listed_checksums_match_the_real_files(real, yunet):
    for name, path in (("yaleb", real / "mat/YaleB_32x32.mat"), ("yunet", yunet)):
        assert hashlib.sha256(path.read_bytes()).hexdigest() == catalogue()[name].sha256


def test_a_download_that_breaks_off_is_tried_again(served, tdcs, monkeypatch):
    answer, requests = SimpleHTTPRequestHandler.do_GET, []

    def hang_up_twice(handler):
        requests.append(handler.path)
        return answer(handler) if len(requests) > 2 else None

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", hang_up_twice)
    tdcs("download", "orl")
    assert (len(requests), catalogue()["orl"].path.read_bytes()) == (3, served[0].read_bytes())


def test_no_address_follows_a_branch():
    urls = [entry.url for entry in catalogue().values() if "github.com" in entry.url]
    assert [bool(re.search("/raw/[0-9a-f]{40}/", url)) for url in urls] == [True, True]
