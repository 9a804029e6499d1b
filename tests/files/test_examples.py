"""Examples from CSV files, as spreadsheets save them."""

import pytest

from volition import Action, Brain, FileError, Input, Param
from volition.files.csv.read_examples import read_examples
from volition.model.example import Example

BRAIN = Brain(
    inputs={
        "santé": Input(0, 2000, from_="stats.hp"),
        "is_armed": Input(),
        "distance": Input(0, 30, of="foes"),
        "size": Input(of="foes"),
    },
    params={"panic": Param(0.5)},
    actions={"rest": Action(), "chase": Action(targets="foes")},
)
CLEAN = "santé,is_armed,choose\n12.5,1,rest\n1500,,chase\n"
EXPECTED = [
    Example({"santé": 12.5, "is_armed": 1}, choose="rest"),
    Example({"santé": 1500, "is_armed": None}, choose="chase"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, brain=BRAIN):
        (tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_examples(tmp_path / "a.csv", brain)

    return read


@pytest.fixture
def faults(read):
    def faults(content):
        with pytest.raises(FileError) as caught:
            read(content)
        return [f"{fault.line}: {fault.where}: {fault.message}" for fault in caught.value.faults]

    return faults


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_reads_alike(read, encoding, newline):
    assert read(CLEAN.replace("\n", newline).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "santé;is_armed;choose\n12,5;1;rest\n1.500;;chase",
        "santé\tis_armed\tchoose\n12.5\tTRUE\trest\n1,500\t\tchase",
        "sep=;\nsanté;is_armed;choose\n12,5;WAHR;rest\n1\u00a0500,00;;chase",
        'santé,is_armed,choose\n"12,5",yes,rest\n"1.500,0",,chase',
        ' SANTÉ , Is Armed , Action \n 12.5 , 1 , "Rest" \n1.5E+03, ,CHASE\n',
        "stats.hp,is_armed,choose,,\n12.5,1,rest,,\n,,,,\n\n1'500,,chase\n",
        "Guard, second try\nNotes\n;;\nsanté;is_armed;choose\n12.5;1;rest\n1500;;chase",
        'choose,Note,santé,is_armed\nrest,"a, ""b""\nc",12.5,1\nchase,,1500',
        "santé,is_armed,choose,note\n12.5,1,rest,\x1b[32mgreen\x1b[0m\n1500,NaN,chase,padded\0",
        "santé,is_armed,choose\n\uff11\uff12\uff0e\uff15,1,\uff52\uff45\uff53\uff54\n1500,n/a,chase",
        f"```csv\n{CLEAN}```\n",
        "santé,is_armed,choose\n12.5,1,rest\nsanté,is_armed,choose\n1500,,chase",
    ],
)
def test_a_spreadsheets_habits_read_alike(read, text):
    assert read(text) == EXPECTED


def test_an_example_knows_its_line(read, tmp_path):
    examples = read('Title\n\nnote,choose\n"two\nlines",rest\n\n,rest')

    assert [each.place for each in examples] == [f"{tmp_path / 'a.csv'}:{line}" for line in (4, 7)]


def test_numbered_columns_are_further_targets(read):
    text = "distance,size,distance#2,Distance #3,panic,choose,avoid,target\n4,,,9,0.7,chase,,3\n,,,,,,chase,"
    foes = [{"id": "1", "distance": 4, "size": None}, {"id": "3", "distance": 9}]

    assert read(text) == [
        Example({"panic": 0.7, "foes": foes}, choose="chase", target="3"),
        Example({"panic": None, "foes": []}, avoid="chase"),
    ]


@pytest.mark.parametrize("header", ["target,action,note,choose", "target,action,note,action"])
def test_an_input_may_be_named_like_a_special_column(read, header):
    brain = Brain(inputs=dict.fromkeys(["target", "action", "note"], Input()), actions={"a": Action()})

    assert read(f"{header}\n1,2,3,a", brain) == [Example({"target": 1, "action": 2, "note": 3}, choose="a")]


def test_a_point_in_a_comma_file_is_a_decimal_point(read):
    assert read("santé,choose\n1.250,rest")[0].when == {"santé": 1.25}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("santé;choose\n1.250;rest", "2: santé: 1.250 may mean 1.25 or 1250. Write 1.2500 or 1250."),
        ('santé,choose\n"1,250",rest', "2: santé: 1,250 may mean 1.25 or 1250."),
        ("santé;choose\n1,5;rest\n1.5;rest\n1,250;rest", "4: santé: 1,250 may mean"),
        ("santé,choose\n1,2,rest", "2: : 'rest' in column 3 has no heading. Put quotes"),
        ("santé,,choose\n1,2,rest", "2: : '2' in column 2 has no heading."),
        ("santé,choose\n50%,rest", "2: santé: must be a number, true or false, or empty, not '50%'. Write"),
        ("santé,choose\n1e999,rest", "2: santé: must be a finite number"),
        ("santé,choose\n1,", "2: choose: this row names no action."),
        ("choose,avoid\nrest,chase", "2: : this row has both"),
        ("choose,target\nrest,1", "2: target: 'rest' has no targets."),
        (
            "distance,choose,target\n1,chase,2",
            "2: target: this row has no target '2' in 'foes'. Choose from: 1.",
        ),
        ("santé,stats.hp,choose\n1,1,rest", "1: stats.hp: column 1 already holds this."),
        ("santé#2,choose\n1,rest", "1: santé#2: only a target's input takes '#'"),
        ("santé\n1", "1: : no column says what should happen."),
        ("1,rest\nsanté,choose\n2,rest", "1: : this looks like an example, but is above the header."),
        ("1,rest\n2,rest", "1: : no row names the columns."),
        ('choose,note\nrest,"oops\nrest,fine', "2: : a cell's quotes do not close"),
        ("santé,choose\n1,re\0st", "2: choose: there is no action named 're\\x00st'"),
        ("santé,choose\n", "1: : there are no examples."),
        ("\n,,\n", "1: : the file is empty."),
        (b"PK\x03\x04\x14\x00", "None: : this is not a CSV file. In your spreadsheet program, save"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "None: : this is not a CSV file."),
    ],
)
def test_a_fault_names_its_line_and_cause(faults, text, fault):
    assert [each[: len(fault)] for each in faults(text)] == [fault]


def test_all_faults_are_reported_together(faults):
    assert faults("sante,size,choose\n1,big,rest\n1,1,chace") == [
        "1: sante: there is no input or param of this name. Did you mean 'santé'?",
        "2: size: must be a number, true or false, or empty, not 'big'.",
        "3: choose: there is no action named 'chace'. Did you mean 'chase'?",
    ]
