"""Tells one state of signcam's own code from another, so that no cache outlives the code that filled it."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def code_digest(*packages: str) -> str:
    """Of the source and the model files in these packages of signcam's."""
    digest = hashlib.sha256()
    for package in packages:
        spec = find_spec(f"signcam.{package}")
        assert spec and spec.origin
        for path in sorted(Path(spec.origin).parent.rglob("*"), key=Path.as_posix):
            if path.suffix in (".py", ".npz"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
