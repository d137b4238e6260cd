"""May this document parser ship? Scores, review and a release gate."""

import sys

from parseval_tui.renamed import OldPaths

__version__ = "0.2.0"

sys.meta_path.append(OldPaths())
