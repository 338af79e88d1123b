"""Drive a real JupyterLab in Chromium. The browser test and the slider benchmark share this."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

PATIENCE = 180  # seconds to wait for anything, on the busiest of machines


def find_chromium() -> str | None:
    """The path of Chromium or Chrome, if either is on PATH."""
    return next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )


@contextmanager
def _server(folder: Path) -> Iterator[tuple[str, str]]:
    """Serve `folder` on the loopback address, apart from the user's own Jupyter settings."""
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        command = [
            *[sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"],
            *[
                "--ip=127.0.0.1",
                "--port=0",
                "--expose-app-in-browser",
            ],
            "--LabApp.extension_manager=readonly",
        ]
        notices = Path(home, "lab/user-settings/@jupyterlab/apputils-extension")
        notices.mkdir(parents=True)
        (notices / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        env = os.environ | dict.fromkeys(places, home) | {"JUPYTER_TOKEN": token}
        log = Path(home, "log")
        with log.open("w") as file:
            server = subprocess.Popen(command, cwd=folder, env=env, stdout=file, stderr=file)
        try:
            deadline = time.monotonic() + PATIENCE
            while "is running at" not in log.read_text():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield json.loads(next(Path(home).glob("jpserver-*.json")).read_text())["url"], token
        finally:
            server.terminate()
            server.wait()


class Lab:
    """One browser tab on a JupyterLab."""

    def __init__(self, page: Page, url: str, token: str) -> None:
        self.page, self.url, self.token = page, url, token

    def open(self, name: str) -> None:
        """Open a notebook, alone in the window, and wait for its kernel."""
        self.page.goto(f"{self.url}lab/tree/{name}?token={self.token}&reset")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )

    def command(self, name: str) -> None:
        """Run one of JupyterLab's commands, such as "notebook:run-all-cells", to its end."""
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def cell(self, index: int) -> Locator:
        """Scroll to a cell and return it."""
        self.page.evaluate(
            "i => jupyterapp.shell.currentWidget.content.scrollToItem(i, 'start')", index
        )
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']")


def slider(cell: Locator, label: str) -> Locator:
    """The handle of the slider with this label."""
    return cell.locator(".widget-slider", has_text=label).get_by_role("slider")


@contextmanager
def jupyterlab(folder: Path, density: float = 1) -> Iterator[Lab]:
    """Start JupyterLab in `folder` and Chromium beside it, and stop both afterwards."""
    expect.set_options(timeout=1000 * PATIENCE)
    with _server(folder) as (url, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(
            viewport={"width": 1300, "height": 900}, device_scale_factor=density
        )
        page.set_default_timeout(1000 * PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())  # "leave this page?"
        yield Lab(page, url, token)
