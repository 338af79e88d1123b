"""environment.yml and pyproject.toml describe the same course."""

import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def test_conda_installs_what_pip_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))
    *from_conda, pip = environment["dependencies"]
    *from_pip, checkout = pip["pip"]
    wanted = [line.replace("matplotlib>", "matplotlib-base>") for line in project["dependencies"]]
    assert sorted(from_conda + from_pip) == sorted(
        [*wanted, "pip", "python" + project["requires-python"]]
    )
    assert checkout == "."
    assert environment["channels"] == ["conda-forge", "nodefaults"]
