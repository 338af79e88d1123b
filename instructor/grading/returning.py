"""Fill in the website's gradebook, and zip the feedback under the names that its importer wants."""

import re
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import quote

from bootlib.course.assignments import plain_id
from instructor.grading import feedback
from instructor.grading.exports import Export, Line, number
from instructor.grading.results import Result
from instructor.grading.sites import BLACKBOARD, CANVAS, MOODLE, Account

NOTHING = "Handed in nothing"
NO_LINE = "Work that matches no row"
TWO_CLAIMS = "Not filled in: two pieces of work for one row (see --join)"
UNFINISHED = "Not filled in: still to be marked, or changed since marked by hand"
NOT_A_MARK = "Not filled in: the website holds something other than a number"
TOO_HIGH = "Not filled in: Moodle skips a mark below 0 or above its maximum"
BY_ID = "Matched by the ID in the notebook, having no account"
REPLACED = "Marks that replace another on the website"
NO_FILE = "No feedback in the zip: Canvas can attach it only to a file that was handed in there"
OWN_FEEDBACK = "Feedback that was already on the website, and is left as it is"
ZEROS = "Check these zeros after importing: some versions of Moodle skip a mark of 0"


def send_back(results: list[Result], export: Export, folder: Path) -> str:
    """Write the two files into `folder / "upload"`, and return a report for the lecturer."""
    notes: dict[str, list[str]] = defaultdict(list)
    claims = _match(results, export, notes)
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
        elif old not in ("", "-", "Needs Grading") and number(old) is None:  # such as EX, excused
            notes[NOT_A_MARK].append(f"{who}: {old}")
        elif export.site == MOODLE and not 0 <= final <= out_of:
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
    (upload / export.path.name).write_bytes(export.to_bytes())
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
    report.append(f"  {upload / export.path.name}\nand {len(pages)} pages of feedback, in")
    return "\n".join([*report, f"  {upload / 'feedback.zip'}"])


def _fill(
    line: Line, mark: float, result: Result, export: Export, who: str, notes: dict[str, list[str]]
) -> None:
    old = number(line.cells[export.column])
    if old != mark:
        line.cells[export.column] = f"{mark:.2f}".replace(
            ".", "," if "," in export.maximum else "."
        )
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


def _accounts(result: Result, site: str) -> list[Account]:
    return [account for account in result.submission.sender.accounts if account.site == site]


def _match(
    results: list[Result], export: Export, notes: dict[str, list[str]]
) -> list[list[Result]]:
    """For each line, the work that is theirs: by account, or by ID if it came with no account."""
    by_account: dict[str, set[int]] = defaultdict(set)
    by_group, by_id = by_account.copy(), by_account.copy()
    for index, line in enumerate(export.lines):
        by_account[line.account].add(index)
        for lookup, cells in ((by_group, line.groups), (by_id, line.ids)):
            for cell in filter(plain_id, cells):
                lookup[plain_id(cell)].add(index)
    titles = _titles(results, set(by_account)) if export.site == BLACKBOARD else {}

    claims: list[list[Result]] = [[] for _ in export.lines]
    for result in results:
        sender = result.submission.sender
        lines: set[int] = set()
        for account in _accounts(result, export.site):
            # Moodle's number for a group's work is the group's, and could be some participant's.
            user = account.id.removeprefix(titles.get(account.id, ""))
            lines |= by_group[plain_id(account.name)] or by_account[user]
        if not sender.accounts and len(by_id[sender.id]) == 1:
            lines = by_id[sender.id]
            notes[BY_ID].append(result.key)
        for index in lines:
            claims[index].append(result)
        if not lines:
            hidden = any(account.anonymous for account in sender.accounts)
            advice = ": download it again once names are revealed" * hidden
            notes[NO_LINE].append(f"{result.key} ({result.submission.upload.name}){advice}")
    return claims


def _titles(results: list[Result], users: set[str]) -> dict[str, str]:
    """What is left of the title before each Blackboard user name: whatever fits most users."""
    accounts = {each.id for result in results for each in _accounts(result, BLACKBOARD)}
    starts = {id: [id[:i] for i in range(len(id)) if i == 0 or id[i - 1] == "_"] for id in accounts}
    fits = Counter(start for id in accounts for start in starts[id] if id[len(start) :] in users)
    return {id: max(starts[id], key=lambda start: fits[start]) for id in accounts}


def _feedback_name(line: Line, result: Result, export: Export) -> str:
    """The importers split at underscores and look for numbers, so a name must hold neither."""
    accounts = _accounts(result, export.site)
    name = " ".join(re.findall(r"[^\W\d_]+", accounts[0].name if accounts else line.name))[:80]
    if export.site == MOODLE:
        participant = accounts[0].id if accounts and len(set(accounts)) == 1 else line.account
        return f"{name or 'Participant'}_{participant}_assignsubmission_file_/feedback.html"
    if export.site == CANVAS:
        numbers = [int(each.attempt) for each in accounts if each.attempt]
        name = name.replace(" ", "").lower() or "student"
        return f"{name}_{line.account}_{max(numbers)}_feedback.html" if numbers else ""
    return quote(line.account, safe="@+") + ".html"
