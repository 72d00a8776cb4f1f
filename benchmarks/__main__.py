"""`make bench`: every benchmark in turn. `python -m benchmarks.NAME` runs one."""

import subprocess
import sys
from pathlib import Path

for file in sorted(Path(__file__).parent.glob("[a-z]*.py")):
    if "\ndef main(" in file.read_text("utf-8"):
        print(f"\n## {file.stem}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{file.stem}"], check=True)
