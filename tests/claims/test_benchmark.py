import subprocess
import sys
from pathlib import Path


def test_the_quote_benchmark_without_arguments_prints_its_usage():
    script = Path(__file__).parents[2] / "benchmarks/quote_alarms.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.returncode == 2 and done.stderr.startswith("usage:")
