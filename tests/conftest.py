import os

import pytest

# The tests run in parallel already. Set before numpy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder, with homes.csv and a sound homes.yaml."""
    from tests.samples import homes

    homes().to_csv(tmp_path / "homes.csv", index=False)
    (tmp_path / "homes.yaml").write_text("data: homes.csv\nformula: price ~ area + rooms + zone\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path
