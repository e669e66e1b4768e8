import sys

from ohno_sat.cli import main

if __name__ == "__main__":
    sys.exit(main())
