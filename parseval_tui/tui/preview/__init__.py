"""The pane that shows a page. The process that draws it imports this, and loads no Textual."""
