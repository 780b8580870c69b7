"""An attempt → a notebook that is ready to run. `steps.py` lists the repairs in order."""
