"""Run the named benchmarks, or all, each in a process of its own, and print their tables."""

import subprocess
import sys

NAMES = (
    "boundary",
    "encoding",
    "analysis",
    "forecasts",
    "alerts",
    "serving",
    "capacity",
    "fairness",
    "storage",
    "catalogue",
    "cluster",
    "readers",
    "pages",
    "audio",
)

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. Choose from: {', '.join(NAMES)}.")
    print(f"\n### {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"scripts.benchmarks.{name}"], check=True)
