"""Stand-ins for the three websites: what each downloads and exports, and what it would import.

The rules are those of Moodle's and Canvas's importers, and of Blackboard's help pages. Each
`imported` returns the marks and the feedback that the site would take, by student number.
"""

import csv
import io
import re
import zipfile

NAMES = ["Student {}", "Étudiante-{}", "छात्र {}", "学生{}", "O'Student {}", "=Student {}"]


def name(number):
    return NAMES[number % len(NAMES)].format(chr(65 + number // 26) + chr(97 + number % 26))


def student_id(number):
    return f"s{number:04}"


def text(rows, **options):
    written = io.StringIO()
    csv.writer(written, **options).writerows(rows)
    return written.getvalue()


def table(path, encoding="utf-8-sig", **options):
    return list(csv.reader(io.StringIO(path.read_bytes().decode(encoding), newline=""), **options))


def pages(folder):
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return {each: archive.read(each).decode() for each in archive.namelist()}


class Moodle:
    header = [
        "Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade",
        "Grade can be changed", "Last modified (submission)", "Last modified (grade)",
        "Feedback comments",
    ]  # fmt: skip
    filled = {"Grade"}

    def file(self, number):
        return f"{name(number)}_{4000 + number}_assignsubmission_file/{student_id(number)}.ipynb"

    def export(self, numbers, maximum=30):
        rest = ["", f"{maximum}.00", "Yes", "Monday, 4 January 2027, 10:00 AM", "-", "Kept, as is"]
        rows = (
            [f"Participant {4000 + n}", name(n), f"{student_id(n)}@example.edu", "Submitted", *rest]
            for n in numbers
        )
        return [self.header, *rows]

    def imported(self, rows, folder):
        marks, feedback = {}, {}
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(rows[0])
        for row in (dict(zip(rows[0], row, strict=True)) for row in rows[1:]):
            if row["Grade"] and 0 <= float(row["Grade"]) <= float(row["Maximum Grade"]):
                marks[int(row["Identifier"][len("Participant ") :]) - 4000] = float(row["Grade"])
        for path, page in pages(folder).items():
            fields = path.split("/")[0].split("_")
            if fields[2:4] == ["assignsubmission", "file"] and path[0] not in ".~":
                feedback[int(fields[1]) - 4000] = page
        return marks, feedback


class Canvas:
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Problem set 1 (77102)"]
    filled = {header[-1]}

    def file(self, number):
        sortable = re.sub(r"[ '=-]", "", name(number)).lower() + "_LATE" * (number % 17 == 3)
        return f"{sortable}_{30000 + number}_{900000 + number}_{student_id(number)}.ipynb"

    def export(self, numbers, maximum=30):
        rows = ([name(n), str(30000 + n), student_id(n), f"u{n}", "Stats A", ""] for n in numbers)
        above = [[""] * 5 + ["Manual Posting"], ["    Points Possible", *[""] * 4, f"{maximum}.00"]]
        return [self.header, *above, *rows]

    def imported(self, rows, folder):
        assert rows[0] == self.header  # another column would be made an assignment
        marks = {int(row[1]) - 30000: float(row[5]) for row in rows[3:] if row[5]}
        feedback = {}
        for path, page in pages(folder).items():
            user, file = [int(field) for field in path.split("_") if field.isdigit()][:2]
            if file - 900000 == user - 30000 and not path.split("_")[-1].startswith("link"):
                feedback[user - 30000] = page
        return marks, feedback


class Blackboard:
    title = "1_one_sample [Total Pts: {} Score] |551203"
    last = ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]
    filled = {title.format(30), title.format(10), *last[2:]}

    def user(self, number):
        return f"{'uv'[number % 2]}{'_.-'[number // 2 % 3]}{number // 6}"  # u_0, v_0, u.0, ...

    def file(self, number):
        attempt = f"1_one_sample_{self.user(number)}_attempt_2027-01-02-10-00-00"
        return f"{attempt}_{student_id(number)}.ipynb"

    def export(self, numbers, maximum=30):
        header = ["Last Name", "First Name", "Username", self.title.format(maximum), *self.last]
        return [header, *([name(n), "", self.user(n), "", "Seen", "", "", ""] for n in numbers)]

    def imported(self, rows, folder):
        assert rows[0][3].endswith("|551203")
        numbers = {self.user(number): number for number in range(999)}
        marks = {numbers[row[2]]: float(row[3]) for row in rows[1:] if row[3]}
        assert {numbers[row[2]] for row in rows[1:] if row[6]} == set(marks)
        return marks, {numbers[path[:-5]]: page for path, page in pages(folder).items()}


SITES = {"Moodle": Moodle(), "Canvas": Canvas(), "Blackboard": Blackboard()}


def changed_columns(before, after):
    cells = (zip(before[0], old, new, strict=True) for old, new in zip(before, after, strict=True))
    return {title for row in cells for title, old, new in row if old != new}
