"""The entry point."""

import gc
import os
import sys


def main() -> None:
    # Importing is most of what a short command does, and what it creates is never garbage.
    gc.disable()
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # or pydantic reads all packages' metadata
    try:
        from perflab.cli.main import run
    except ImportError as error:
        # An upgrade of the system's Python leaves .venv without its packages.
        print(f"perflab: {error}. Delete .venv, and run ./perflab again.", file=sys.stderr)
        sys.exit(3)

    gc.freeze()
    gc.enable()
    try:
        run()
    finally:
        gc.freeze()  # skips the final garbage collection at exit


if __name__ == "__main__":
    main()
