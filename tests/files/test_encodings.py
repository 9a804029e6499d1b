"""Short and odd files are decoded exactly, where a guess from their letters would go wrong."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from volition import Action, Brain, FileError, Input
from volition.files.csv.read_examples import read_examples
from volition.files.syntax.encoding import decode, encode_like

WESTERN = bytes(range(0x80, 0x100)).decode("cp1252", errors="ignore")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\0")))
@example("}")
@example("\tchoose\n87\tpotions\n81\t\u0435\u0434\u0430\n")
@example("# coding: latin1\né")
def test_unicode_is_read_and_written_back_exactly(encoding, rest):
    text = "{" + rest
    data = text.encode(encoding)

    assert decode(data).text == text and encode_like(text, data) == data


@given(st.text("ab1,;\n" + WESTERN))
@example("À,choose\n39,ß")
def test_windows_1252_is_read_exactly(rest):
    text = f"é,{rest}"

    assert decode(text.encode("cp1252")) == (text, "cp1252")


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "голод"), ("shift_jis", "逃げる、ポーション")])
def test_a_csv_file_in_another_encoding_reads_right_or_names_the_cause(tmp_path, encoding, word):
    brain = Brain(inputs={"x": Input()}, actions={"rest": Action(), word: Action()})
    path = tmp_path / "a.csv"

    path.write_bytes(f"x,choose,note\n0.5,rest,{word}\n".encode(encoding))
    assert [(each.when, each.choose) for each in read_examples(path, brain)] == [({"x": 0.5}, "rest")]

    path.write_bytes(f"x,choose\n0.5,{word}\n".encode(encoding))
    with pytest.raises(FileError, match="encoding is not UTF-8.*Windows-1251 or Shift-JIS"):
        read_examples(path, brain)


def test_a_brain_that_is_not_unicode_is_refused_at_its_line(faults_of):
    ((line, _, message),) = faults_of("actions:\n  rest: {}\n  café: {}\n".encode("cp1252"))

    assert line == 3 and "Save the file as UTF-8" in message
