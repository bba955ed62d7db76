import re
from pathlib import Path

import pytest

from hushfit.errors import HushfitError
from hushfit.study import Settings


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return Settings.read(tmp_path / "study.toml")

    return read


def test_written_settings_read_back(read, quick):
    assert read(quick.to_toml()) == quick


def test_the_manual_lists_every_default(read):
    manual = (Path(__file__).parents[2] / "docs" / "study.md").read_text(encoding="utf-8")
    listed = read(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert listed.model_dump(exclude_unset=True) == Settings().model_dump()


def test_a_file_changes_only_what_it_names(read):
    settings = read("\ufeff[boosting]\ntrees = [30, 10, 30]")
    assert settings.boosting.trees == (10, 30)
    assert settings.boosting.rates == Settings().boosting.rates


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[forest]\ntres = 3", "'forest.tres': there is no such setting"),
        ("[forest]\ntrees = 0", "'forest.trees': give at least 1"),
        ("[smote]\nclusters = 2", "'smote.clusters': give a list"),
        ("[smote]\nclusters = []", "'smote.clusters': the list is empty"),
        ("[split]\ntraining_share = 70", "'split.training_share': .* less than 1"),
        ("[multigene]\noperators = ['sin']", "'sin' is not one of"),
        ("[multigene]\ndepths = [90]", "'multigene.depths'"),
        ("[forest\n", "line 1"),
    ],
)
def test_a_bad_setting_is_named(read, text, message):
    with pytest.raises(HushfitError, match=message):
        read(text)
