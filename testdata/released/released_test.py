"""Holds the graphrun on the PATH against the released one. It may add, but not take or change."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from interface import HERE, facts

# It drops a flag, renames a key and a column, changes a default and an exit code, and adds a
# required and an optional parameter.
ALTERED = """#!/bin/bash
case $1 in
  test | bench | diff | ops) ;;
  *) exec '{program}' "$@" ;;
esac
'{program}' "$@" | sed -e '/--junit FILE/d; s/median_ms/middle_ms/; s/,worst_at,/,worst,/' \\
  -e 's/"Squeeze(x, axis=())/"Squeeze(x, axis=0)/; s/"Neg(x)/"Neg(x, y)/; s/"Abs(x)/"Abs(x, y=1)/'
code=${{PIPESTATUS[0]}}
[[ $1 == diff && $code == 1 ]] && exit 2
exit "$code"
"""


def lost_facts() -> list[str]:
    present = set(facts())
    released = (HERE / "interface.txt").read_text().splitlines()
    return [fact for fact in released if fact not in present]


class Released(unittest.TestCase):
    maxDiff = None

    def test_nothing_is_lost(self) -> None:
        self.assertEqual(lost_facts(), [])

    def test_each_kind_of_loss_is_noticed(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            altered = Path(folder) / "graphrun"
            altered.write_text(ALTERED.format(program=shutil.which("graphrun")))
            altered.chmod(0o755)
            with mock.patch.dict(os.environ, PATH=f"{folder}:{os.environ['PATH']}"):
                lost = lost_facts()
        self.assertCountEqual(
            lost,
            [
                "flag test --junit VALUE",
                "exit 1 difference",
                "key bench.median_ms 0",
                "type bench.median_ms number",
                "column diff worst_at 13",
                "operator Neg(x)",
                "operator Squeeze(x, axis=())",
            ],
        )


if __name__ == "__main__":
    unittest.main()
