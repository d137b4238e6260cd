"""People's verdicts. `verdicts` lies under an evaluation, and `desk` works on top of one."""
