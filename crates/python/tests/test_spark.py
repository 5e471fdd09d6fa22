"""The job itself needs Java and PySpark, so tools/check-spark runs it."""

import subprocess
import sys

import atrx.spark


def test_the_wheel_holds_the_job_and_says_what_it_needs():
    hide = "import runpy, sys; sys.modules['py4j'] = None; runpy.run_path(sys.argv[1], run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", hide, atrx.spark.SCRIPT], capture_output=True, text=True)
    assert done.returncode == 2
    assert "install pyspark" in done.stderr
