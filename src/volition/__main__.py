"""`python -m volition` is the `volition` command."""

from volition.cli import main

if __name__ == "__main__":
    main()
