from importlib.resources import files

from tests.commands import invoke


def example(folder):
    return invoke("example", folder)


def test_every_sample_is_copied_and_called_simulated(tmp_path):
    result = example(tmp_path / "new")
    assert "simulated, not measured" in result.stderr
    readme = (tmp_path / "new" / "README.txt").read_text(encoding="utf-8")
    samples = [it for it in files("hushfit.samples").iterdir() if not it.name.startswith("__")]
    assert {it.name for it in samples} == {it.name for it in (tmp_path / "new").iterdir()}
    for sample in samples:
        assert (tmp_path / "new" / sample.name).read_bytes() == sample.read_bytes()
        assert sample.name in readme or sample.name == "README.txt"


def test_a_second_run_restores_what_is_missing_and_keeps_what_was_changed(tmp_path):
    example(tmp_path)
    (tmp_path / "README.txt").unlink()
    (tmp_path / "panels_simulated.csv").write_bytes(b"my own rows")
    result = example(tmp_path)
    assert result.exit_code == 0
    assert result.stderr.count("Kept") == 1
    assert (tmp_path / "panels_simulated.csv").read_bytes() == b"my own rows"
    assert (tmp_path / "README.txt").exists()
