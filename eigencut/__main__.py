"""`python -m eigencut` is the `eigencut` command."""

from eigencut.cli import main

if __name__ == "__main__":
    main()
