import os
import shutil
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lsviz.errors import LsvizError
from lsviz.live import runtime


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """An empty cache, and an empty folder that is served in place of PyPI and npm."""
    (served := tmp_path / "served").mkdir()
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
        for name in ("PIP_INDEX_URL", "NPM_CONFIG_REGISTRY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}/")
        yield served
        server.shutdown()


def test_without_a_registry_it_says_so_and_offers_the_report(registry):
    with pytest.raises(LsvizError, match=r"PyPI could not be reached.*The report needs no download"):
        runtime.fetch()
    assert not runtime.is_cached()


def test_a_package_with_other_contents_is_refused(registry):
    version = (runtime._PINS / "deno.txt").read_text().split()[0].removeprefix("deno==")
    (folder := registry / "deno").mkdir()
    with zipfile.ZipFile(folder / f"deno-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"deno-{version}.dist-info/METADATA", f"Name: deno\nVersion: {version}\n")
    with pytest.raises(LsvizError, match="not what lsviz expects"):
        runtime.fetch()
    assert not runtime.is_cached()


@pytest.fixture
def deno():
    return runtime.fetch() / "deno"


def test_npm_alone_may_be_out_of_reach(deno, registry, monkeypatch):
    monkeypatch.setattr(runtime, "_install", lambda pins, target, *_: target.symlink_to(deno))
    with pytest.raises(LsvizError, match="npm could not be reached"):
        runtime.fetch()
    assert not runtime.is_cached()


def test_two_makers_share_one_download_and_a_broken_one_leaves_nothing(registry, monkeypatch):
    downloads = []

    def download(folder, progress):
        assert not any(folder.iterdir())
        (folder / "half").touch()
        downloads.append(folder)
        if len(downloads) == 1:
            raise KeyboardInterrupt
        time.sleep(0.2)
        (folder / "whole").touch()

    monkeypatch.setattr(runtime, "_download", download)
    with pytest.raises(KeyboardInterrupt):
        runtime.fetch()
    assert not runtime.is_cached()
    shutil.copytree(runtime._PINS, downloads[0])  # As if its maker had been killed.
    with ThreadPoolExecutor() as makers:
        assert all(makers.map(lambda _: (runtime.fetch() / "whole").exists(), range(3)))
    assert len(downloads) == 2
    assert runtime.is_cached()


def test_only_what_has_long_been_unused_makes_way(tmp_path):
    def use(name):
        with runtime.building(tmp_path / name, runtime.quietly):
            pass

    for name in ("old", "used"):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (0, 0))
    use("used")
    use("new")
    assert {path.name for path in tmp_path.iterdir() if path.is_dir()} == {"used", "new"}


def test_a_cache_that_cannot_be_written_is_named(registry, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(LsvizError, match=r"could not keep .*cache"):
        runtime.fetch()
