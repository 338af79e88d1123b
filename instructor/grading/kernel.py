"""The program inside the sandbox: an IPython shell that reads cells and answers with their output.

Each request and reply is one line of JSON. It imports nothing from `instructor`, which the sandbox
hides. It is here in place of a Jupyter kernel, which needs sockets and sends all that is printed.
"""

import builtins
import io
import json
import os
import symtable
import sys
from base64 import b64encode
from contextlib import nullcontext, suppress
from types import ModuleType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import print_figure
from traitlets.config import Config

MOST_TEXT = 10_000  # characters, for each cell
MOST_PICTURES = 3_000_000  # characters of base 64, for each cell
# These belong to a Jupyter kernel, or install something. Here they do nothing.
IDLE_MAGICS = ["autosave", "clear", "less", "man", "more", "conda", "mamba", "micromamba"]
CUT = "\n[The rest of this cell's output is left out.]"


class Output(io.TextIOBase):
    """The text and pictures that one cell has shown so far, up to the limits."""

    encoding = "utf-8"
    text = ""
    pictures: list[str] = []

    def write(self, text: str) -> int:
        if len(self.text) <= MOST_TEXT:
            self.text += text[: MOST_TEXT + 1]
        return len(text)

    def fileno(self) -> int:
        return 1  # for a program that the notebook starts. What it writes is thrown away

    def show(self, data: dict[str, Any]) -> None:
        """Keep a picture, or else plain text. HTML could run in the marker's browser."""
        if picture := data.get("image/png"):
            picture = b64encode(picture).decode() if isinstance(picture, bytes) else picture
            if sum(map(len, [*self.pictures, picture])) <= MOST_PICTURES:
                self.pictures = [*self.pictures, picture]
        else:
            self.write(f"{data.get('text/plain', '')}\n")

    def take(self) -> dict[str, Any]:
        text = self.text[:MOST_TEXT] + CUT * (len(self.text) > MOST_TEXT)
        shown = {"text": text, "pictures": self.pictures}
        self.text, self.pictures = "", []
        return shown


OUTPUT = Output()


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        OUTPUT.show(data)


class LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        OUTPUT.show(format_dict)


class Shell(InteractiveShell):
    given: dict[str, Any] = {}  # the variables that the given cells have set
    from_tests: dict[str, Any] = {}  # and the tests', which only later tests can see
    trace = ""

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, but `%matplotlib inline` must work."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")  # whichever kind of window was asked for

    def ask_exit(self) -> None:
        os._exit(1)

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # IPython would keep its own copy of all that is printed

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self.trace = "\n".join(stb)[-MOST_TEXT:]

    def run_students(self, source: str) -> BaseException | None:
        result = self.run_cell(source)
        return result.error_before_exec or result.error_in_exec

    def run_lecturers(self, source: str, given: bool) -> BaseException | None:
        """Run on a copy of the student's variables, in which our names mean what they should."""
        theirs, copy = self.user_module, ModuleType("__main__")
        kept = {name: value for name, value in vars(theirs).items() if not hasattr(builtins, name)}
        vars(copy).update(self.from_tests | kept | self.given)
        self.user_module, self.user_ns = copy, vars(copy)
        error = self.run_students(source)
        self.user_module, self.user_ns = theirs, vars(theirs)
        made = {name: vars(copy)[name] for name in self._names_set(source) if name in vars(copy)}
        if given:
            self.given = self.given | made
            self.user_ns.update(made)
        else:
            self.from_tests = self.from_tests | made
        return error

    def _names_set(self, source: str) -> list[str]:
        with suppress(SyntaxError):
            names = symtable.symtable(self.transform_cell(source), "cell", "exec").get_symbols()
            return [name.get_name() for name in names if name.is_assigned() or name.is_imported()]
        return []


def _stay_if_missing(folder: Any, chdir: Any = os.chdir) -> None:
    """A folder on the student's own computer is not here, which is no reason to lose marks."""
    with suppress(OSError):
        chdir(folder)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    sys.path[0] = ""  # as in Jupyter, modules are sought in whichever folder is current
    os.chdir = _stay_if_missing  # type: ignore[assignment]
    settings = {
        "HistoryManager": {"enabled": False},
        "InteractiveShell": {"xmode": "Plain"},
        "DisplayFormatter": {"active_types": ["text/plain", "image/png"]},
    }
    shell = Shell.instance(
        config=Config(settings), display_pub_class=Publisher, displayhook_class=LastValue
    )
    # Figures are still drawn as PNG if the notebook asks for SVG, which could hold a script.
    as_png = shell.display_formatter.formatters["image/png"]  # type: ignore[union-attr]
    as_png.for_type("matplotlib.figure.FigureBase", print_figure)
    for magic in IDLE_MAGICS:
        shell.register_magic_function(lambda line: None, magic_name=magic)
    import tolerances  # noqa: F401  (now, before a student's module of that name can be found)

    for stream in (0, 1, 2):  # so that neither input() nor a program's output reaches our pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    dumps, process = json.dumps, os.getpid()
    for request in map(json.loads, requests):
        shell.trace, sys.stdout, sys.stderr = "", OUTPUT, OUTPUT
        if request["role"] == "student":
            error = shell.run_students(request["source"])
        else:
            error = shell.run_lecturers(request["source"], given=request["role"] == "given")
        if os.getpid() != process:  # the cell forked, and only one of us may answer
            os._exit(0)
        failure = [type(error).__name__, str(error)[:MOST_TEXT], shell.trace]
        reply = OUTPUT.take() | {"error": None if error is None else failure}
        replies.write(dumps(reply) + "\n")
        replies.flush()


if __name__ == "__main__":
    main()
