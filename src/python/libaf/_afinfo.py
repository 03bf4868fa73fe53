"""Starts afinfo, which lies here so that it can find the libraries by a relative path."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).with_name("afinfo"), sys.argv)
