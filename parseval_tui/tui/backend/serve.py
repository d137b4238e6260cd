"""The scoring process: it answers questions from its input until that closes."""

import os
import pickle
import sys
import traceback
from pathlib import Path

from parseval_tui.errors import ParsevalError
from parseval_tui.project import Project


def main(config_path: Path) -> None:
    # Whatever a library prints must not get in among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests = os.fdopen(0, "rb")
    project: Project | None = None
    while requests.peek(1):
        question, args, kwargs = pickle.load(requests)
        try:
            project = project or Project(config_path)
            answer = pickle.dumps(question(project, *args, **kwargs))
        except ParsevalError as error:
            answer = pickle.dumps(error)
        except Exception as error:
            answer = pickle.dumps(_unexpected(error))
        answers.write(answer)
        answers.flush()
    if project:
        project.close()


def _unexpected(error: Exception) -> ParsevalError:
    place = traceback.extract_tb(error.__traceback__)[-1]
    remedy = "This is a bug in parseval-tui: please report it."
    return ParsevalError(f"unexpected {error!r}", remedy, Path(place.filename).name, place.lineno)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    os._exit(0)  # Freeing a large dataset object by object would keep the user waiting.
