import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["fft", "signal", "images", "statistics"])
def test_a_librarys_page_draws_its_picture(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", (DOCS / f"{page}.md").read_text(), re.DOTALL)), {})
    drawn, shown = (np.asarray(Image.open(folder / f"{page}.png"), int) for folder in (tmp_path, DOCS / "images"))
    # Another driver's rounding may move a few pixels over a threshold.
    assert np.mean(np.abs(drawn - shown) > 2) < 0.002
