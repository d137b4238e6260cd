"""One scorer for each task. All three yield the same cells."""
