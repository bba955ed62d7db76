import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Timer

import pytest

from hushfit._core.files import read_at_most, write_files, write_keeping, write_run
from hushfit.errors import HushfitError


def run(name):
    return {"report.html": f"report {name}", "model.json": f"model {name}"}


def visible(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def failing_at(call, function, code):
    calls = iter(range(1, 100))

    def fail(*args):
        if next(calls) == call:
            raise OSError(code, os.strerror(code))
        return function(*args)

    return fail


def test_text_is_written_as_utf8_with_its_own_line_ends(tmp_path):
    write_files({tmp_path / "new" / "a.csv": "kg/m³\n"})
    assert (tmp_path / "new" / "a.csv").read_bytes() == b"kg/m\xc2\xb3\n"


def test_each_different_model_is_kept_with_its_report(tmp_path):
    kept = [write_run(tmp_path, run(name)) for name in "AABC"]
    assert kept == [None, None, tmp_path / "earlier/1", tmp_path / "earlier/2"]
    assert [visible(folder) for folder in kept[2:]] == [run("A"), run("B")]
    assert run("C").items() <= visible(tmp_path).items()


def test_a_studys_files_move_with_it_and_the_users_own_stay(tmp_path):
    study = run("A") | {"tables.xlsx": "tables", "figures/figure-08-split.svg": "figure"}
    write_run(tmp_path, study)
    write_files({tmp_path / "figures/figure-1.png": "photo"})
    assert visible(write_run(tmp_path, run("B"))) == study
    current = {name for name in visible(tmp_path) if not name.startswith("earlier")}
    assert current == {*run("B"), "figures/figure-1.png"}


def test_a_users_own_report_is_kept(tmp_path):
    write_files({tmp_path / "report.html": "mine", tmp_path / "tables.xlsx": "mine too"})
    assert visible(write_run(tmp_path, run("A"))) == {"report.html": "mine"}
    assert visible(tmp_path)["tables.xlsx"] == "mine too"


@pytest.mark.parametrize(("before", "kept"), [("final", []), ("other", ["other"])])
def test_an_interim_model_leaves_no_copy_of_itself_or_of_a_repeated_run(tmp_path, before, kept):
    write_run(tmp_path, run(before))
    for _ in range(3):
        write_run(tmp_path, run("interim"))
        write_run(tmp_path, run("final"), interim_model="model interim")
    assert [visible(folder) for folder in tmp_path.glob("earlier/*")] == list(map(run, kept))


def test_an_input_is_neither_overwritten_nor_moved(tmp_path):
    table = tmp_path / "tables.xlsx"
    write_run(tmp_path, run("A"))
    write_files({table: "measurements"})
    with pytest.raises(HushfitError, match="is an input"):
        write_run(tmp_path, run("B") | {"tables.xlsx": "results"}, inputs=[table])
    write_run(tmp_path, run("B"), inputs=[table])
    assert table.read_text("utf-8") == "measurements"


@pytest.mark.parametrize("call", [1, 2, 3, 4])
def test_a_full_disk_changes_nothing_and_the_next_run_works(tmp_path, monkeypatch, call):
    write_run(tmp_path, run("A"))
    monkeypatch.setattr(os, "fsync", failing_at(call, os.fsync, errno.ENOSPC))
    with pytest.raises(HushfitError, match=r"Cannot write .* No space left"):
        write_run(tmp_path, run("B"))
    assert visible(tmp_path) == run("A")
    assert not list(tmp_path.rglob("*.tmp"))
    assert write_run(tmp_path, run("B")) == tmp_path / "earlier/1"


def test_a_read_only_folder_gets_a_message_and_is_unchanged(tmp_path, monkeypatch):
    def only_to_read(path, mode, *args, open_file=Path.open, **options):
        if mode != "rb":
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return open_file(path, mode, *args, **options)

    write_run(tmp_path, run("A"))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", only_to_read)
        with pytest.raises(HushfitError, match=r"Cannot write .* Read-only"):
            write_run(tmp_path, run("B"))
    assert visible(tmp_path) == run("A")


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    write_run(tmp_path, run("A"))
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "model.json")
    with pytest.raises(HushfitError, match="read-only"):
        write_run(tmp_path, run("B"))
    assert visible(tmp_path) == run("A")


def test_a_folder_in_a_files_place_stops_every_write(tmp_path):
    (tmp_path / "b").mkdir()
    with pytest.raises(HushfitError, match="not a plain file"):
        write_files({tmp_path / "a": "a", tmp_path / "b": "b"})
    assert visible(tmp_path) == {}


KILLED = """
import os, pathlib, sys
from hushfit._core.files import write_run
move, calls = pathlib.Path.replace, iter(range(1, 100))
pathlib.Path.replace = lambda *a: os._exit(9) if next(calls) == int(sys.argv[2]) else move(*a)
write_run(pathlib.Path(sys.argv[1]), {"model.json": "model B", "report.html": "report B"})
"""


@pytest.mark.parametrize("move", "12345")
def test_a_process_killed_at_any_step_loses_nothing_and_mixes_no_runs(tmp_path, move):
    write_run(tmp_path, run("A"))
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, move]).returncode == 9
    current = {path.name: path.read_text("utf-8") for path in tmp_path.glob("[!.]*.*")}
    assert current.items() <= run(current["model.json"][-1]).items()
    write_run(tmp_path, run("C"))
    assert run("A") in [visible(folder) for folder in tmp_path.glob("earlier/*")]


@pytest.fixture
def hold_open(monkeypatch):
    """Opens a file until the test ends. Elsewhere than on Windows, its refusals are imitated."""
    opened = []

    def refusing(action):
        def unless_open(*paths):
            if any(Path(file.name) in paths and not file.closed for file in opened):
                raise PermissionError(errno.EACCES, "used by another process")
            return action(*paths)

        return unless_open

    if os.name != "nt":
        monkeypatch.setattr("hushfit._core.files._OPEN_FILES_ARE_LOCKED", True)
        for name in ("replace", "unlink"):
            monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    with ExitStack() as stack:
        yield lambda path: opened.append(stack.enter_context(path.open("rb"))) or opened[-1]


@pytest.mark.parametrize("name", ["report.html", "model.json"])
def test_a_file_that_is_open_for_a_moment_is_waited_for(tmp_path, hold_open, name):
    write_run(tmp_path, run("A"))
    Timer(0.2, hold_open(tmp_path / name).close).start()
    assert visible(write_run(tmp_path, run("B"))) == run("A")
    assert run("B").items() <= visible(tmp_path).items()


def test_a_locked_file_is_waited_for_and_then_called_locked(tmp_path, monkeypatch):
    (table := tmp_path / "table.csv").write_bytes(b"a,b")
    monkeypatch.setattr("hushfit._core.files._OPEN_FILES_ARE_LOCKED", True)
    monkeypatch.setattr(Path, "open", failing_at(1, Path.open, errno.EACCES))
    assert read_at_most(table, 2) == b"a,"
    monkeypatch.setattr("hushfit._core.files._PATIENCE_S", 0)
    monkeypatch.setattr(Path, "open", failing_at(1, Path.open, errno.EACCES))
    with pytest.raises(OSError, match="locked by another program"):
        read_at_most(table, 2)
    with pytest.raises(OSError, match="is a folder"):
        read_at_most(tmp_path, 2)


def test_a_scanner_may_open_each_new_file(tmp_path, hold_open, monkeypatch):
    def scan(descriptor):
        for draft in tmp_path.rglob("*.tmp"):
            Timer(0.1, hold_open(draft).close).start()

    write_run(tmp_path, run("A"))
    monkeypatch.setattr(os, "fsync", scan)
    assert visible(write_run(tmp_path, run("B"))) == run("A")
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.parametrize("name", ["report.html", "tables.xlsx", "model.json"])
def test_a_file_that_stays_open_costs_neither_run(tmp_path, hold_open, monkeypatch, name):
    monkeypatch.setattr("hushfit._core.files._PATIENCE_S", 0.1)
    earlier, new = (run(it) | {"tables.xlsx": f"tables {it}"} for it in "AB")
    write_run(tmp_path, earlier)
    hold_open(tmp_path / name)
    with pytest.raises(HushfitError, match=f"{name}, which is open .* are in .*earlier.1 instead"):
        write_run(tmp_path, new)
    assert visible(tmp_path) == earlier | {f"earlier/1/{it}": text for it, text in new.items()}


def test_files_that_belong_together_are_all_replaced_or_none(tmp_path, hold_open, monkeypatch):
    monkeypatch.setattr("hushfit._core.files._PATIENCE_S", 0.1)
    write_keeping({tmp_path / "a.html": "old", tmp_path / "b.xlsx": "old"})
    hold_open(tmp_path / "b.xlsx")
    with pytest.raises(HushfitError, match=r"b\.xlsx, which is open in another program"):
        write_keeping({tmp_path / "a.html": "new", tmp_path / "b.xlsx": "new"})
    assert visible(tmp_path) == {"a.html": "old", "b.xlsx": "old"}


def test_the_same_run_again_keeps_a_report_that_was_edited(tmp_path):
    write_run(tmp_path, run("A"))
    (tmp_path / "report.html").write_text("with my remarks", "utf-8")
    os.utime(tmp_path / "model.json", (0, 0))
    assert visible(write_run(tmp_path, run("A")))["report.html"] == "with my remarks"


def test_a_file_that_is_replaced_is_kept_unless_it_is_the_same(tmp_path):
    kept = [write_keeping({tmp_path / "out.csv": text}) for text in "aabc"]
    assert kept[:2] == [None, None]
    assert [visible(folder) for folder in kept[2:]] == [{"out.csv": "a"}, {"out.csv": "b"}]
    assert visible(tmp_path)["out.csv"] == "c"


def test_runs_that_share_a_folder_each_survive_whole(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: write_run(tmp_path, run(name)), "ABCDEF"))
    folders = [tmp_path, *tmp_path.glob("earlier/*")]
    found = [{name: (folder / name).read_text("utf-8") for name in run("")} for folder in folders]
    assert sorted(found, key=str) == list(map(run, "ABCDEF"))
