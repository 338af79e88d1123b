"""Find each student's line in the website's export."""

import re
from collections import Counter, defaultdict

from bootlib.course.assignments import plain_id
from instructor.grading import sites
from instructor.grading.exports import Export, Line
from instructor.grading.results import Result
from instructor.grading.sites import BLACKBOARD, MOODLE, Account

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
    titles = _titles(results, export) if export.site == BLACKBOARD else {}
    members = _groups(export)
    on_moodle = (account for result in results for account in accounts_on(result, MOODLE))
    groups = {account: members.get(_as_file_name(account.name)) for account in on_moodle}
    # A group's work bears the group's number, which could be some student's too.
    in_groups = export.has_groups or any(groups.values())

    claims: list[list[Result]] = [[] for _ in export.lines]
    for result in results:
        sender, upload = result.submission.sender, result.submission.upload
        lines: set[int] = set()
        advice = ""
        for account in accounts_on(result, export.site):
            own = by_account.get(account.id.removeprefix(titles.get(account.id, "")))
            if group := groups.get(account):
                lines |= group
            elif own is not None and (not in_groups or _is_named(export.lines[own], account)):
                lines.add(own)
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


def _groups(export: Export) -> dict[str, set[int]]:
    """Each Moodle group's lines, by its name as a file bears it. Two that then look alike go."""
    found: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for index, line in enumerate(export.lines):
        for group in filter(None, line.groups):
            found[_as_file_name(group)][group].add(index)
    return {name: alike.popitem()[1] for name, alike in found.items() if len(alike) == 1}


def _as_file_name(name: str) -> str:
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", name).replace("_", " ").split())


def _is_named(line: Line, account: Account) -> bool:
    """Whether the line has the account's name, or its word for a participant, in any word order."""

    def letters(text: str) -> list[str]:
        return sorted(filter(str.isalpha, text.casefold()))

    return letters(account.name) in map(letters, [line.name, *line.cells[:2]])


def _titles(results: list[Result], export: Export) -> dict[str, str]:
    """What is left of the title before each Blackboard user name: whatever fits most users."""
    users = {line.account for line in export.lines}
    accounts = {each.id for result in results for each in accounts_on(result, BLACKBOARD)}
    starts = {id: [id[:i] for i in range(len(id)) if i == 0 or id[i - 1] == "_"] for id in accounts}
    fits = Counter(start for id in accounts for start in starts[id] if id[len(start) :] in users)
    title = export.table[0][export.column].rpartition("[")[0].strip()
    fits[f"{title}_".partition("_")[2]] += 2  # the column's own title outweighs one lucky fit
    return {id: max(starts[id], key=lambda start: fits[start]) for id in accounts}
