"""tools/refresh.py, on small notebooks in a real kernel."""

import subprocess
import sys
from pathlib import Path

import nbformat

REFRESH = Path(__file__).parents[2] / "tools/refresh.py"
NOTEBOOKS = {
    "raises": "1 / 0",
    "warns": "import warnings; warnings.warn('careful')",
    "good": "import ipywidgets, tqdm; print(sum(tqdm.trange(4))); ipywidgets.IntSlider(7)",
}


def test_saves_clean_outputs_and_leaves_failures_alone(tmp_path):
    paths = {name: tmp_path / f"{name}.ipynb" for name in NOTEBOOKS}
    for name, code in NOTEBOOKS.items():
        cell = nbformat.v4.new_code_cell(code, id="same", metadata={"tags": ["explorer"]})
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), paths[name])
    before = {name: path.read_bytes() for name, path in paths.items()}

    run = subprocess.run([sys.executable, REFRESH, *paths.values()], capture_output=True, text=True)

    assert run.returncode == 1
    assert "ZeroDivisionError" in run.stderr and "careful" in run.stderr
    assert [name for name in paths if paths[name].read_bytes() != before[name]] == ["good"]
    assert run.stdout.startswith("good.ipynb") and run.stdout.endswith(" s\n")
    notebook = nbformat.read(paths["good"], as_version=4)
    [cell] = notebook.cells
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert (cell.id, cell.metadata) == ("same", {"tags": ["explorer"]})
    assert cell.outputs[0].text == "6\n"
    assert cell.outputs[1].data == {"text/plain": "IntSlider(value=7)"}
