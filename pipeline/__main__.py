"""`python -m pairrank.pipeline STAGE [ITEMS]` runs the `main` of the module STAGE, as `dvc.yaml` does."""

import importlib
import sys

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.progress import log_to_stderr
from pairrank.pipeline.run import Run

if __name__ == "__main__":
    stage, *items = sys.argv[1:]
    log_to_stderr()
    try:
        importlib.import_module(f"pairrank.pipeline.{stage}").main(Run.here(), *items)
    except (PairrankError, OSError) as error:
        sys.exit(f"pairrank: error: {' '.join(sys.argv[1:])}: {error}")
