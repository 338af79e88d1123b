"""Fill in the website's gradebook, and zip the feedback under the names that its importer wants."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from instructor.grading import feedback, matching, reports
from instructor.grading.exports import Export, Line, number
from instructor.grading.results import Result
from instructor.grading.sites import CANVAS, MOODLE

NO_MARK_YET = re.compile(r"-?|(Needs Grading|In Progress).*", re.I)

NOTHING = "Handed in nothing"
TWO_CLAIMS = "Not filled in: two pieces of work for one row (see --join)"
UNFINISHED = "Not filled in: still to be marked, or to be looked at again"
NOT_A_MARK = "Not filled in: the export holds a word. To replace it, empty that cell and run again"
LOCKED = "Not filled in: the mark is locked on the website"
TOO_HIGH = "Not filled in: the total is below 0 or above the maximum"
REPLACED = "Marks that replace another on the website"
NO_FILE = "No feedback in the zip: Canvas can attach it only to a file that was handed in there"
OWN_FEEDBACK = "Feedback that was already on the website, and is left as it is"
ZEROS = "Check these zeros after importing: some versions of Moodle skip a mark of 0"


def send_back(results: list[Result], export: Export, folder: Path) -> str:
    """Write the two files into `folder / "upload"`, and return a report for the lecturer."""
    notes: dict[str, list[str]] = defaultdict(list)
    claims = matching.match(results, export, notes)
    out_of = results[0].out_of
    maximum = number(export.maximum) or out_of
    pages, filled = {}, 0
    for line, claimants in zip(export.lines, claims, strict=True):
        who = line.name if line.account in line.name else f"{line.name} {line.account}"
        old = line.cells[export.column].strip()
        if not claimants:
            notes[NOTHING].append(who)
        elif len(claimants) > 1:
            notes[TWO_CLAIMS].append(f"{who}: {', '.join(each.key for each in claimants)}")
        elif (final := claimants[0].final) is None:
            notes[UNFINISHED].append(who)
        elif line.locked:
            notes[LOCKED].append(who)
        elif not NO_MARK_YET.fullmatch(old) and number(old) is None:  # such as EX, excused
            notes[NOT_A_MARK].append(f"{who}: {old}")
        elif not 0 <= final <= out_of and not _takes_extra_credit(export, claimants[0]):
            notes[TOO_HIGH].append(f"{who}: {final:g}")
        else:
            mark = round(final * maximum / out_of, 2)
            _fill(line, mark, claimants[0], export, who, notes)
            filled += 1
            if name := _feedback_name(line, claimants[0], export):
                pages[name] = folder / "feedback" / f"{claimants[0].key}.html"
            else:
                notes[NO_FILE].append(who)

    upload = folder / "upload"
    upload.mkdir(exist_ok=True)
    reports.write_table(upload / export.path.name, export.to_bytes())
    with zipfile.ZipFile(upload / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, page in pages.items():
            archive.write(page, name)

    report = [f"{title} ({len(names)}):\n  " + "\n  ".join(names) for title, names in notes.items()]
    if not export.maximum:
        report.append(f"The export gives no maximum. Check that the website's is {out_of:g}.")
    elif maximum != out_of:
        report.append(f"Marks out of {out_of:g} are scaled to the website's {maximum:g}.")
    title = export.table[0][export.column]
    report.append(f'For {export.site}: {filled} of {len(export.lines)} marks under "{title}", in')
    report.append(f"  {upload / export.path.name}\nand feedback for {len(pages)}, in")
    return "\n".join([*report, f"  {upload / 'feedback.zip'}"])


def _takes_extra_credit(export: Export, result: Result) -> bool:
    """Moodle silently skips a mark above its maximum, and no site should get a typing slip."""
    return export.site != MOODLE and not any(task.impossible for task in result.tasks)


def _fill(
    line: Line, mark: float, result: Result, export: Export, who: str, notes: dict[str, list[str]]
) -> None:
    old = number(line.cells[export.column])
    if old != mark:
        point = "," if "," in export.maximum else "."
        line.cells[export.column] = f"{mark:.2f}".replace(".", point)
    if old not in (None, mark):
        notes[REPLACED].append(f"{who}: {old:g} becomes {mark:g}")
    if export.site == MOODLE and mark == 0:
        notes[ZEROS].append(who)
    if (column := export.feedback) is not None:
        if re.match(r"\s*$|(<p>)?Total: [\d.]+ / [\d.]+<br", line.cells[column]):  # none, or ours
            formats = [cell or "SMART_TEXT" for cell in line.cells[column + 1 : column + 2]]
            line.cells[column : column + 2] = feedback.summary(result), *formats
        else:
            notes[OWN_FEEDBACK].append(who)


def _feedback_name(line: Line, result: Result, export: Export) -> str:
    """The importers split at underscores and look for numbers, so a name must hold neither."""
    accounts = matching.accounts_on(result, export.site)
    name = " ".join(re.findall(r"[^\W\d_]+", accounts[0].name if accounts else line.name))[:80]
    if export.site == MOODLE:
        own = not accounts or line.account in (account.id for account in accounts)
        participant = line.account if own else accounts[0].id  # or else their group's
        return f"{name or 'Participant'}_{participant}_assignsubmission_file_/feedback.html"
    if export.site == CANVAS:
        numbers = [int(each.attempt) for each in accounts if each.attempt]
        name = name.replace(" ", "").lower() or "student"
        return f"{name}_{line.account}_{max(numbers)}_feedback.html" if numbers else ""
    return quote(line.account, safe="@+") + ".html"
