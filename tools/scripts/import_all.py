"""Imports every module of the installed distribution that is named, to show that its dependencies are enough."""

import importlib
import sys
from importlib.metadata import files

RUN_WHEN_IMPORTED = ("__main__.py", "env.py")  # the second is Alembic's

for file in files(sys.argv[1]) or ():
    if file.suffix == ".py" and file.name not in RUN_WHEN_IMPORTED:
        importlib.import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
