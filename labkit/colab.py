"""The last check in Google Colab, which has no terminal and keeps no file of the notebook."""

import json
import sys
import tempfile
from pathlib import Path

SECONDS_TO_ANSWER = 60


def last_check(name: str) -> None:
    """Run the open notebook as the grader will. Outside Colab, do nothing."""
    if "google.colab" not in sys.modules:
        return
    from google.colab import _message  # type: ignore[import-not-found]

    from labkit.last_check import main

    reply = _message.blocking_request("get_ipynb", timeout_sec=SECONDS_TO_ANSWER)
    if not reply:
        raise TimeoutError("Colab did not hand over the notebook. Run this cell again.")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"{name}.ipynb")
        file.write_text(json.dumps(reply["ipynb"]), "utf-8")
        main([str(file)])
