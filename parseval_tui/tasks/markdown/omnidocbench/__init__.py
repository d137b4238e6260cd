"""The method of OmniDocBench v1.5, blind spots included, so that scores are comparable."""
