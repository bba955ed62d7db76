import errno
import runpy

import pytest

from hushfit.errors import HushfitError

SOURCE = """from hushfit._search.genetic.compiling import entry_point
@entry_point
def twice(x):
    return 2 * x
"""


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Gives a kernel as a new process would find it, with its cache in `tmp_path`."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "kernel.py").write_text(SOURCE, encoding="utf-8")
    return lambda: runpy.run_path(str(tmp_path / "kernel.py"), run_name=__name__)["twice"]


def fill_the_disk(monkeypatch):
    def refuse(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", refuse)


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("length", [0, 50])
def test_a_truncated_cache_is_replaced(restart, tmp_path, pattern, length):
    restart()(1)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[:length])
    assert restart()(21) == 42
    mended = restart()
    assert mended(21) == 42
    assert mended.stats.cache_hits


def test_a_kernel_runs_though_the_disk_fills_as_it_is_saved(restart, monkeypatch):
    fill_the_disk(monkeypatch)
    assert restart()(21) == 42


def test_a_cache_that_cannot_be_replaced_is_named(restart, tmp_path, monkeypatch):
    restart()(1)
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    fill_the_disk(monkeypatch)
    with pytest.raises(HushfitError, match="Delete that folder") as caught:
        restart()(21)
    assert str(index.parent) in str(caught.value)
