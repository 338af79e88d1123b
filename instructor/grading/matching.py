"""Find each student's line in the website's export."""

import re
from collections import Counter, defaultdict

from bootlib.course.assignments import plain_id
from instructor.grading import sites
from instructor.grading.exports import Export
from instructor.grading.results import Result
from instructor.grading.sites import BLACKBOARD, Account

NO_LINE = "Work that matches no row"
BY_ID = "Matched by the ID in the notebook, having no account"


def accounts_on(result: Result, site: str) -> list[Account]:
    return [account for account in result.submission.sender.accounts if account.site == site]


def match(results: list[Result], export: Export, notes: dict[str, list[str]]) -> list[list[Result]]:
    """For each line, the work that is theirs: by account, or by ID if it came with no account."""
    by_account = {line.account: index for index, line in enumerate(export.lines)}
    by_id = defaultdict(set)
    for index, line in enumerate(export.lines):
        for cell in filter(plain_id, line.ids):
            by_id[plain_id(cell)].add(index)
    titles = _titles(results, set(by_account)) if export.site == BLACKBOARD else {}

    claims: list[list[Result]] = [[] for _ in export.lines]
    for result in results:
        sender, upload = result.submission.sender, result.submission.upload
        lines, advice = set(), ""
        for account in accounts_on(result, export.site):
            user = account.id.removeprefix(titles.get(account.id, ""))
            lines |= _lines_of(account, by_account.get(user), export)
        named = by_id[upload.id] if sender.id or upload.apart else set()
        if not sender.accounts and len(named) == 1:
            lines = named
            notes[BY_ID].append(result.key)
        elif not sites.account(upload.name) and named and not named & lines:
            lines, advice = set(), f": its ID is another student's (--apart {upload.code})"
        elif sender.accounts and all(account.anonymous for account in sender.accounts):
            advice = ": download it again once names are revealed"
        for index in lines:
            claims[index].append(result)
        if not lines:
            notes[NO_LINE].append(f"{result.key} ({upload.name}){advice}")
    return claims


def _lines_of(account: Account, index: int | None, export: Export) -> set[int]:
    """The account's own line, or its group's. A Moodle group's number can be a student's too."""

    def as_file_name(group: str) -> list[str]:
        return re.sub(r"""[&<>"`|':\\/]""", "", group).replace("_", " ").split()

    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]+", text.casefold()))

    members = defaultdict(set)
    for position, line in enumerate(export.lines):
        for group in filter(None, line.groups):
            if as_file_name(group) == account.name.split():
                members[group].add(position)
    if members:
        return members.popitem()[1] if len(members) == 1 else set()
    if index is None:
        return set()
    line = export.lines[index]
    theirs = words(account.name) & words(" ".join([line.name, *line.cells[:2]]))
    return {index} if theirs or not any(line.groups) else set()


def _titles(results: list[Result], users: set[str]) -> dict[str, str]:
    """What is left of the title before each Blackboard user name: whatever fits most users."""
    accounts = {each.id for result in results for each in accounts_on(result, BLACKBOARD)}
    starts = {id: [id[:i] for i in range(len(id)) if i == 0 or id[i - 1] == "_"] for id in accounts}
    fits = Counter(start for id in accounts for start in starts[id] if id[len(start) :] in users)
    return {id: max(starts[id], key=lambda start: fits[start]) for id in accounts}
