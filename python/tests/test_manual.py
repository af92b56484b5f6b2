import re
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_a_page_runs_and_solves(page, residual):
    blocks = re.findall(r"^```python\n(.*?)^```", (TOP / page).read_text(), re.M | re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert residual(names["A"], names["x"], names["b"]) < 1e-8
