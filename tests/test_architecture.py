import ast
import subprocess
import sys

import pytest
from helpers import ROOT

# Data flows down this list, and imports point up it.
ROOMS = (
    "errors collector version arrays colour clock registry compiled functions optimizers datasets estimator "
    "preprocess features classifiers metrics experiment claims reports api plugin cli __main__ __init__"
)
STRANGERS = {
    "features": {"datasets"},
    "preprocess": {"datasets"},
    "classifiers": {"datasets"},
    "metrics": {"registry", "optimizers", "datasets", "features", "classifiers"},
    "experiment": {"rich", "matplotlib", "typer"},
    "claims": {"rich", "matplotlib", "typer"},
    "reports": {"optimizers", "features", "classifiers", "typer"},
}


@pytest.mark.parametrize("room", ROOMS.split())
def test_imports_point_up(room):
    imported = set()
    for file in [*(ROOT / "facelab" / room).glob("*.py"), *(ROOT / "facelab").glob(f"{room}.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or each.name for each in node.names]
                imported |= {name.removeprefix("facelab.").partition(".")[0] for name in names}
    below = set(ROOMS.split()[ROOMS.split().index(room) + 1 :])
    assert imported and not imported & (below | STRANGERS.get(room, set()))


def test_help_loads_no_heavy_library():
    words = [sys.executable, "-X", "importtime", "-m", "facelab", "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "bench-functions" in done.stdout and not loaded & {"numpy", "pydantic", "yaml", "joblib"}
