"""The process that holds the `Project`, and the questions put to it. Nothing here loads Textual."""
