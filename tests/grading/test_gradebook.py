import pytest

from annlab.exercises import Outcome, Result
from annlab.grading.gradebook import Gradebook
from annlab.grading.marks import Marks, Status
from tests.grading.notebooks import submission

CANVAS = """\ufeffStudent,ID,SIS Login ID,Section,Essay (7),Cleaning (8),Current Score\r
,,,,,Manual Posting,\r
    Points Possible,,,,5.00,20.00,(read only)\r
"Doe, Jane",101,jd,"A",3,{},60\r
"O""Neil, Zoë",102,zo,A,EX,EX,\r
"Roe, Rick",103,rr,A,,{},\r
"""
MOODLE = """Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade",Feedback
"Participant 55","Jane Doe",jd@example.org,Submitted,Otters,{},100.00,"two
lines"
"Participant 56","Rick Roe",rr@example.org,Submitted,Otters,{},100.00,"""
GERMAN = """ID;"Vollständiger Name";E-Mail-Adresse;Status;Bewertung;Bestwertung
Teilnehmer/in55;"Jane Doe";jd@example.org;Abgegeben;{};10,00
"""


def marked(name, identifier="", chapter="01", status=Status.GRADED):
    """Three points of four."""
    results = [Result("a", Outcome.RIGHT, 3, ""), Result("b", Outcome.WRONG, 1, "")]
    return submission(b"", name, identifier), Marks(status, [], chapter, results)


def filled(tmp_path, sheet, graded, column=None, chapters=(), encoding="utf-8"):
    (tmp_path / "sheet.csv").write_bytes(sheet.encode(encoding))
    content, notes = Gradebook(tmp_path / "sheet.csv", column).fill(graded, chapters)
    return content.decode(encoding), "\n".join(notes)


def test_canvas_gets_scaled_marks_and_keeps_every_other_byte(tmp_path):
    graded = [marked("doejane", "101"), marked("oneil", "102"), marked("stranger", "999")]
    sheet, notes = filled(tmp_path, CANVAS.format("2", "7"), graded, "cleaning")
    assert sheet == CANVAS.format("15.00", "7")
    for said in (
        "stranger (999) matches no",
        "Zoë is excused",
        "Rick has no",
        "had 2, and now has 15",
    ):
        assert said in notes


@pytest.mark.parametrize("folder", ["jane_doe", "Doe, Jane", "jd", "101"])
def test_a_folders_name_matches_a_name_a_login_or_an_id(tmp_path, folder):
    sheet, _ = filled(tmp_path, CANVAS.format("", ""), [marked(folder)], "Cleaning (8)")
    assert sheet == CANVAS.format("15.00", "")


def test_namesakes_are_never_guessed_between(tmp_path):
    twins = CANVAS.format("", "").replace("Roe, Rick", "Doe, Jane")
    assert filled(tmp_path, twins, [marked("Jane Doe")], "Cleaning")[0] == twins


def test_moodle_matches_participants_and_groups(tmp_path):
    blank = MOODLE.format("", "")
    assert filled(tmp_path, blank, [marked("Rick Roe", "56")])[0] == MOODLE.format("", "75.00")
    assert filled(tmp_path, blank, [marked("Otters", "56")])[0] == MOODLE.format("75.00", "75.00")


def test_a_translated_worksheet_keeps_its_encoding_and_decimal_comma(tmp_path):
    graded = [marked("Jane Doe", "55")]
    sheet, _ = filled(tmp_path, GERMAN.format(""), graded, "Bewertung", encoding="cp1252")
    assert sheet == GERMAN.format('"7,50"')


def test_several_chapters_add_up_once_the_instructor_names_them(tmp_path):
    graded = [marked("a", "55"), marked("a", "55", "02"), marked("b", "56", "02")]
    with pytest.raises(ValueError, match=r"--chapters.*01 02"):
        filled(tmp_path, MOODLE.format("", ""), graded)
    sheet, _ = filled(tmp_path, MOODLE.format("", ""), graded, chapters=["01", "02"])
    assert sheet == MOODLE.format("75.00", "37.50")


def test_a_file_without_marks_never_becomes_a_zero(tmp_path):
    graded = [marked("a", "55"), marked("b", "56", "", Status.UNREADABLE)]
    sheet, notes = filled(tmp_path, MOODLE.format("", ""), graded)
    assert sheet == MOODLE.format("75.00", "")
    assert "b (56) needs your attention (unreadable)" in notes


@pytest.mark.parametrize(
    ("sheet", "message"), [(CANVAS, r"--column.*Essay.*Cleaning"), ("a,b\n1,2\n", "neither")]
)
def test_an_unclear_sheet_is_refused(tmp_path, sheet, message):
    with pytest.raises(ValueError, match=message):
        filled(tmp_path, sheet, [])
