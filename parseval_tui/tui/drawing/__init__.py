"""Results in, lines of `Text` out. Styles are the names in `text.LOOKS`."""
