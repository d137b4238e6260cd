"""A reviewer who never pauses: `python -m tests.faults.reviewer COUNT --config PATH`."""

import os
import sys

from parseval_tui.project import Project

if __name__ == "__main__":
    with Project.load(sys.argv[-1]) as project:
        cell = project.current().cell("a", "total")
        for number in range(int(sys.argv[1])):
            note = f"{os.environ['PARSEVAL_AUTHOR']}-{number}"
            project.judge(cell, "reject", note=note)
            os.write(1, f"{note}\n".encode())
