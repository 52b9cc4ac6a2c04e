import subprocess
import sys
from pathlib import Path

from django.core.management.base import BaseCommand

import tercet


class Command(BaseCommand):
    help = "Run the tests of a checkout; --all adds those that need a browser, servers or data"

    def run_from_argv(self, argv: list[str]) -> None:
        root = Path(tercet.__file__).parent.parent
        if not (root / "manage.py").exists():
            sys.exit("The tests come with a checkout. Run `python manage.py test` in one.")
        sys.exit(subprocess.call([sys.executable, "-m", "tests", *argv[2:]], cwd=root))
