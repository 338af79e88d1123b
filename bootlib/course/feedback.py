"""What a student reads: feedback, hints and worked solutions."""

import re
from dataclasses import dataclass

# How a verdict opens. Saved notebooks hold these words, and `progress` reads them there.
RIGHT, WRONG = "Correct.", "Not quite."
UNTOUCHED, UNCHECKED = "Not attempted yet.", "Not checked yet."


class Wrong(Exception):
    """An answer is wrong; the message says why, in Markdown."""


class Unexplained(Wrong):
    """An answer is wrong; the message gives the symptom, but not the cause."""


class Untouched(Exception):
    """An answer is still the stub that the lesson gave."""


class Undefined(Exception):
    """A function uses a name that Python does not know. The message is that name."""


class Stopped(Exception):
    """A function ran for too long."""


@dataclass(frozen=True, repr=False)
class Note:
    """A titled message that shows as Markdown in a notebook and as plain text elsewhere."""

    title: str
    message: str

    @property
    def markdown(self) -> str:
        """The note as Markdown."""
        return f"**{self.title}** {self.message}"

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return f"{self.title} {self.message}"


@dataclass(frozen=True, repr=False)
class Feedback(Note):
    """The verdict on one answer. It is true when the answer passed."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def _repr_markdown_(self) -> str:
        """In a green or amber box that Jupyter styles, with a sign that needs no colour."""
        if self.title not in (RIGHT, WRONG):
            return f"○ {self.markdown}"
        sign, colour = ("✓", "success") if self.passed else ("✗", "warning")
        box = f'<div class="alert alert-{colour}" style="color: #1a1a1a">'
        return f"{box}\n\n{sign} {self.markdown}\n\n</div>"


def quoted(text: str, limit: int = 200) -> str:
    """Set a student's text as one short line of code, so that it is never read as markup."""
    line = " ".join(text.split())
    if len(line) > limit:
        line = line[:limit] + "..."
    if "`" not in line:
        return f"`{line or ' '}`"
    fence = "`" * (1 + max(len(run) for run in re.findall("`+", line)))
    return f"{fence} {line} {fence}"
