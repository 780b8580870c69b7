"""What the preparation scripts share: their command line and the format that they write."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

PREPARED = Path(__file__).resolve().parents[1] / "prepared"


def source_argument(description: str | None) -> Path:
    """Return the path of the source package, which is the script's one argument."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path)
    source: Path = parser.parse_args().source
    if not source.exists():
        parser.error(f"{source} does not exist")
    return source


def pack_strings(strings: list[str]) -> np.ndarray:
    """Return the list as JSON bytes: NumPy would pad every string to the longest."""
    return np.frombuffer(json.dumps(strings, ensure_ascii=False).encode(), dtype=np.uint8)


def save(filename: str, **arrays: Any) -> None:
    """Write the arrays to one compressed file in data/prepared."""
    path = PREPARED / filename
    np.savez_compressed(path, **arrays)
    print(f"{filename}: {path.stat().st_size:,} bytes")
