"""The method of OmniDocBench v1.5, blind spots included, so that scores are comparable.

It follows the end-to-end evaluator of commit 7bd6c2e, with `quick_match`. That reports distances,
and the scores here are 1 − distance. Gold in markdown is split as an output is.

Different on purpose:

- A page with no prediction fails and scores 0. The reference skips it.
- A LaTeX table is converted and scored. The reference counts it as missing.
- There is one matcher, with size limits. The reference switches to a simpler one after 30 s.
- TEDS never falls below 0, and is averaged over pages, as on the leaderboard, not over tables.
- LaTeX's command for today's date is dropped. Inline LaTeX of over 5,000 characters or 40 levels
  of nesting is left as it is.

Faults that are kept, so that a right page can score below 1 and a wrong one can score 1:

- Blocks that are left over are paired however unlike they are, and the rest of the output is free.
- Pipe tables need their outer pipes. They lose each cell that holds `:` or `---`, and the line just
  above the table.
- Tags inside a cell enlarge TEDS's denominator, so padding a wrong cell with `<br/>` raises it.
- A gold formula that is paired with text moves to `text_block`.
- In annotated gold, each block that normalises to nothing, such as `---`, shifts the kind and
  position of the blocks after it by one.
- When three annotated blocks are linked as one truncated paragraph, the middle one is owed twice.
"""
