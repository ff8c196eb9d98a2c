"""The entry point."""

import gc


def main() -> None:
    # Importing is most of what a short command does, and what it creates is never garbage.
    gc.disable()
    from perflab.cli.main import run

    gc.freeze()
    gc.enable()
    try:
        run()
    finally:
        gc.freeze()  # spares a last collection on the way out


if __name__ == "__main__":
    main()
