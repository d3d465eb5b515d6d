"""The models trained on a sessions folder: which one is in use, and the way back through earlier ones."""

import secrets
from datetime import datetime
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.core.files import lock, make_folder, read_json, write_json
from signcam.sessions.store import SessionStore


def current_model(store: SessionStore) -> Path | None:
    """The adopted model's file, or None for the shipped model."""
    history = adopted_models(store)
    return history[-1] if history else None


def adopted_models(store: SessionStore) -> list[Path]:
    """Oldest first."""
    history = _folder(store) / "adopted.json"
    names = read_json(history).get("models", []) if history.exists() else []
    return [path for name in names if (path := model_path(store, name)).is_file()]


def model_path(store: SessionStore, name: str) -> Path:
    return _folder(store) / Path(name).name


def new_model_path(store: SessionStore) -> Path:
    make_folder(store.root)
    return make_folder(_folder(store)) / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.npz"


def adopt_model(store: SessionStore, model: Path) -> None:
    with lock(_folder(store) / "adopted.lock"):
        _write(store, [*(earlier for earlier in adopted_models(store) if earlier != model), model])


def restore_model(store: SessionStore) -> Path | None:
    """Go back to the model before the current one, and return it. The file of the one given up is kept."""
    if not current_model(store):
        raise SigncamError("The shipped model is in use, so there is none to go back to.")
    with lock(_folder(store) / "adopted.lock"):
        _write(store, adopted_models(store)[:-1])
    return current_model(store)


def _folder(store: SessionStore) -> Path:
    return store.root / ".models"


def _write(store: SessionStore, models: list[Path]) -> None:
    write_json(_folder(store) / "adopted.json", {"models": [model.name for model in models]})
