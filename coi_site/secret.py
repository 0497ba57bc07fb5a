import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret(folder: Path) -> str:
    """The installation's secret, made on first use in a file that only its owner can read."""
    path = folder / "secret"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(f"{path}.lock"):
        if not path.exists() or not path.read_text().strip():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
