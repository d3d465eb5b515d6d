"""Notes each deprecation warning that our own calls cause, in pytest and in every Python that a test starts.

They go to a file, which fails the run at its end. Raised as errors, they could be caught by the code under test.
"""

import os
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

OUTDATED = DeprecationWarning, PendingDeprecationWarning, FutureWarning
REPOSITORY, INSTALLED = Path(__file__).parents[2], Path(find_spec("signcam").origin).parent
# Unlike `showwarning`, this hook outlasts `catch_warnings`.
show = warnings._showwarnmsg  # type: ignore[attr-defined]


def is_ours(filename):
    folders = Path(filename).parents
    return INSTALLED in folders or (REPOSITORY in folders and Path(sys.prefix) not in folders)


def note(warning):
    if issubclass(warning.category, OUTDATED):
        # Compiled code such as PyAV's names its caller's caller, so the running line counts too.
        running = sys._getframe(1)
        places = [(running.f_code.co_filename, running.f_lineno), (warning.filename, warning.lineno)]
        for filename, line in [place for place in places if is_ours(place[0])][:1]:
            with Path(os.environ["SIGNCAM_DEPRECATIONS"]).open("a", encoding="utf-8") as notes:
                print(f"{filename}:{line}:", *str(warning.message).split(), file=notes)
    if not issubclass(warning.category, DeprecationWarning | PendingDeprecationWarning):  # as Python would hide these
        show(warning)


warnings._showwarnmsg = note  # type: ignore[attr-defined]
for category in OUTDATED:
    warnings.simplefilter("default", category)
