import pytest

from reportgen.errors import ReportgenError
from reportgen.tables import Request, read_table
from reportgen.wording.messages import worded


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file and read it. Every column counts as used unless `used` is given."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(Request(path, **{"uses_all": "used" not in options, **options}))

    return read


@pytest.fixture
def refusal(read, tmp_path):
    def refusal(*args, **options):
        with pytest.raises(ReportgenError) as caught:
            read(*args, **options)
        assert str(tmp_path) not in str(caught.value)
        return str(caught.value)

    return refusal


@pytest.fixture
def plain():
    """A table's columns as lists, with None for a missing value."""
    return lambda table: {
        name: [None if value != value else value for value in column.tolist()]
        for name, column in table.columns.items()
    }


@pytest.fixture
def notes():
    return lambda table: " ".join(worded(note.text) for note in table.notes)
