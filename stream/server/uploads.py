"""Files that a page sends to be imported. They outlast signcam, so that a waiting import goes on at the next start."""

import re
import secrets
import shutil
from asyncio import to_thread
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from time import time_ns
from typing import Any, Literal

import msgspec
from aiohttp import BodyPartReader, web
from filelock import Timeout

from signcam.core.errors import SigncamError
from signcam.core.files import lock, make_file, make_folder, read_json, sync, write_json
from signcam.core.text import MAX_NAME, clean_name, file_stem
from signcam.sessions.formats.text import MAX_FILE_BYTES
from signcam.sessions.store import SessionStore
from signcam.sessions.understanding import Choices

MAX_VIDEO_BYTES = 16 << 30
MAX_FIELD_BYTES = 8 << 20
SPARE_DISK_BYTES = 64 << 20  # an upload never takes the room that a recording or a label needs
TEXTS = "title", "signer", "hand", "words", "upload_name", "choices"
FLAGS = "glosses", "complete", "force"


@dataclass(frozen=True)
class Order:
    """What to make of an upload. With `once`, a video that a session holds is left out. With an `error`, nothing."""

    upload_name: str = ""
    labels: str = ""
    choices: Choices = field(default_factory=Choices)
    title: str = ""
    signer: str = ""
    hand: Literal["auto", "left", "right"] = "auto"
    words: str = ""
    once: bool = False
    error: str = ""


class Upload:
    """A folder in `.imports`, locked by the process that is seeing to it. The sender's names never choose where."""

    def __init__(self, folder: Path) -> None:
        self._lock = lock(folder.with_suffix(".lock"))
        self._lock.acquire(blocking=False)
        self.folder, self.video, self.order = folder, folder / ".video", Order()
        self.order_path = folder / ".order.json"

    @classmethod
    def new(cls, store: SessionStore) -> "Upload":
        make_folder(store.root)
        upload = cls(make_folder(store.root / ".imports") / f"{time_ns():016x}{secrets.token_hex(4)}")
        make_folder(upload.folder)
        return upload

    @classmethod
    def left_in(cls, store: SessionStore) -> list["Upload"]:
        """Those that nobody is seeing to, oldest first. One without an order has nothing to tell, so is removed."""
        found = []
        for name in sorted({path.stem for path in store.root.glob(".imports/*")}):
            if re.fullmatch("[0-9a-f]{24}", name):
                with suppress(Timeout, OSError):
                    upload = cls(store.root / ".imports" / name)
                    try:
                        upload.order = msgspec.convert(read_json(upload.order_path), Order)
                        found.append(upload)
                    except (ValueError, FileNotFoundError):
                        upload.discard()
        return found

    async def receive(self, request: web.Request) -> Order:
        """Saves the form's files. Until the caller keeps the order, the upload counts as cut short."""
        form: dict[str, Any] = {"tier": []}
        try:
            async for part in await request.multipart():
                if isinstance(part, BodyPartReader):
                    await self._take(part, form)
            choices = msgspec.json.decode(form.pop("choices", "{}"), type=Choices)
            said = {name: form.pop(name) for name in FLAGS if name in form}
            choices = replace(choices, tiers=(*choices.tiers, *filter(None, form.pop("tier"))), **said)
            return replace(msgspec.convert(form, Order), choices=choices)
        except SigncamError:
            raise
        except msgspec.ValidationError as error:
            raise SigncamError(f"The form is refused: {str(error).rstrip('.')}.") from None
        except ValueError:
            raise SigncamError("The upload is not a whole form.") from None

    def keep(self, order: Order) -> None:
        """Only an order that can be carried out needs the files."""
        self.order = order
        for path in self.folder.iterdir():
            if not order.error:
                sync(path)
            elif path != self.order_path:
                path.unlink()
        write_json(self.order_path, msgspec.to_builtins(order))

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
        with suppress(OSError):
            self.folder.with_suffix(".lock").unlink()

    async def _take(self, part: BodyPartReader, form: dict[str, Any]) -> None:
        name = clean_name(PureWindowsPath(part.filename or "").name[-MAX_NAME:]).lstrip(". ") or "unnamed"
        if part.name == "video":
            form["upload_name"] = name
            unfinished = Order(name, error=f"signcam stopped while {name} was being uploaded; import it again.")
            await to_thread(write_json, self.order_path, msgspec.to_builtins(unfinished))
            await _save(part, self.video, MAX_VIDEO_BYTES)
        elif part.name == "labels":
            form["labels"] = file_stem(name[-50:]) or "unnamed"
            await _save(part, self.folder / form["labels"], MAX_FILE_BYTES)
        elif part.name == "tier":
            form["tier"].append(await _text(part))
        elif part.name in TEXTS:
            form[part.name] = await _text(part)
        elif part.name in (*FLAGS, "once"):
            form[part.name] = await _text(part) == "true"


async def _text(part: BodyPartReader) -> str:
    content = bytearray()
    while chunk := await part.read_chunk(1 << 20):
        content += chunk
        if len(content) > MAX_FIELD_BYTES:
            raise SigncamError(f"The form's {part.name} may have at most {MAX_FIELD_BYTES >> 20} MB.")
    return content.decode()


async def _save(part: BodyPartReader, path: Path, limit: int) -> None:
    def append(chunk: bytes) -> None:
        if shutil.disk_usage(path.parent).free < SPARE_DISK_BYTES + len(chunk):
            raise SigncamError("There is not enough free disk space for this upload.")
        file.write(chunk)

    with await to_thread(lambda: make_file(path).open("wb")) as file:
        while chunk := await part.read_chunk(1 << 20):
            if file.tell() + len(chunk) > limit:
                raise too_large(limit)
            await to_thread(append, chunk)


def too_large(limit: int) -> SigncamError:
    return SigncamError(f"An upload of this kind may have at most {limit >> 20:,} MB.")
