import pytest

from assistant import InputError
from streams.report.alias_file import read_aliases


@pytest.mark.parametrize(
    "saved",
    [
        b"Roe, Jane = JRoe\n",
        "# Names\r\n\r\nRoe, Jane=jroe".encode("utf-16"),
        b'"Roe, Jane"\t"jroe"\t\n',
        b'"Roe, Jane",jroe\n',
        b'"Roe, Jane";jroe;\n;;\n',
    ],
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "aliases").write_bytes(saved)
    assert read_aliases(path) == {"roe, jane": "Roe, Jane", "jroe": "Roe, Jane"}


@pytest.mark.parametrize(
    ("text", "why"),
    [("Jo = j\nJan\n", "line 2"), ("Jo = j\nJan = J", "Jo already"), ("#\n", "nobody")],
)
def test_a_mistake_is_named(tmp_path, text, why):
    (path := tmp_path / "aliases").write_text(text)
    with pytest.raises(InputError, match=why):
        read_aliases(path)
