"""Where the `heed` command begins."""

import os
import sys


def main() -> None:
    # Heed's matrices are tiny, and a pool of threads for them would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    match sys.argv[1:]:
        # Editors and hooks run this on every save, and Typer would be a fifth of its time.
        case ["check", *files] if files and not any(file.startswith("-") for file in files):
            os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # or it searches every package for them
            from heed.cli.verdicts import print_verdicts

            sys.exit(print_verdicts(files, as_json=False))
        case _:
            import heed.cli.main

            heed.cli.main.main()


if __name__ == "__main__":
    main()
