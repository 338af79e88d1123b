"""What Moodle, Canvas and Blackboard write into the names of downloaded files."""

import re
from dataclasses import dataclass
from functools import cache

MOODLE, CANVAS, BLACKBOARD = "Moodle", "Canvas", "Blackboard"
ANONYMOUS = "anon_"  # how a Canvas account starts while names are hidden

# Each pattern's `account` is kept exactly as written. Canvas's is the loosest, so it comes last.
PATTERNS = {
    MOODLE: r"(?:^|/)(?P<name>[^/]*?)_(?P<account>\d+)_assignsubmission_",
    # The title ends at some underscore. What follows the first is as unique as the user name.
    BLACKBOARD: r"(?:^|/)[^/_]*_(?P<account>[^/]+?)_[^/_\d]+_(?P<attempt>\d{4}(?:-\d\d){5})"
    r"(?:_|\.txt$)",
    CANVAS: r"(?:^|/)(?:(?P<name>[^/]*?)_)??(?:late_)?(?P<account>anon_[a-z0-9]+|(?<=_)\d{2,})"
    r"_(?:(?P<attempt>\d{4,})_[^/]*|(?:text|link)\.html)$",
}


@dataclass(frozen=True)
class Account:
    site: str
    id: str
    name: str  # only for display
    attempt: str  # Blackboard's time or Canvas's file number; both rise with each attempt

    @property
    def anonymous(self) -> bool:
        return self.site == CANVAS and self.id.startswith(ANONYMOUS)


@cache
def account(path: str) -> Account | None:
    """The account that a file's path names, if it has one of the three forms."""
    matches = [(re.search(pattern, path, re.I), site) for site, pattern in PATTERNS.items()]
    found = [(match, site) for match, site in matches if match]
    if not found:
        return None
    # The website writes before the student's own file name, which could imitate another site.
    match, site = min(found, key=lambda each: (each[1] == CANVAS, each[0].end()))
    parts = match.groupdict("")
    name = parts.get("name", "")
    return Account(site, parts["account"], name, parts.get("attempt", "").replace("-", ""))


def says_late(path: str) -> bool:
    return bool(re.search(r"(?:^|[/_])late[/_]", path, re.I))
