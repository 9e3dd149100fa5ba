"""Where the `heed` command begins."""

import os
import sys


def main() -> None:
    match sys.argv[1:]:
        # Editors and hooks run this on every save, and Typer would be a fifth of its time.
        case ["check", *files] if files and not any(file.startswith("-") for file in files):
            # Nor has it any use for BLAS's threads, or for a search of every package for plugins.
            os.environ.update(OPENBLAS_NUM_THREADS="1", PYDANTIC_DISABLE_PLUGINS="1")
            from heed.cli.verdicts import print_verdicts

            sys.exit(print_verdicts(files, as_json=False))
        case _:
            import heed.cli.main

            heed.cli.main.main()


if __name__ == "__main__":
    main()
