#!/usr/bin/env python
from reviewsite.cli import main

if __name__ == "__main__":
    main()
