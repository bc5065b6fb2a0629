"""The manual's kernel for another device is right. Here it is registered for the CPU."""

import re
import subprocess
import sys
from pathlib import Path


def test_it_passes_the_generated_tests():
    page = (Path(__file__).parents[2] / "docs" / "devices.md").read_text("utf-8")
    (source,) = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    program = source.replace('"cuda"', '"cpu"') + "assert report.compared['torch'] >= 100"
    subprocess.run([sys.executable, "-c", program], check=True)
