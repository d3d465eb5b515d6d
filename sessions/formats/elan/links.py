"""An ELAN file's links to its recordings. ELAN writes spaces and accents as they are, and does not decode them."""

import mimetypes
import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from signcam.core.text import NOT_XML, same_stem

KNOWN_TYPES = "video/mp4", "video/mpeg", "video/quicktime"


def media_names(root: Element) -> list[str]:
    """The names of all its recordings, if any of them is a video."""
    media = root.findall("HEADER/MEDIA_DESCRIPTOR")
    return [name for each in media for name in _names(each)] if any(map(_is_video, media)) else []


def media_origin(root: Element, video_name: str) -> int:
    """Where ELAN was told to skip the start of the video, its times count from there."""
    media = _likeliest(root, video_name)
    return 0 if media is None else int(media.get("TIME_ORIGIN", 0))


def link(
    root: Element, video: Path | str, name: str, saved_in: Path | None, came_from: Path | None, origin_ms: int
) -> None:
    """Make the file, once saved in that folder, open this video, which its owner calls `name`. Other links are kept."""
    if (header := root.find("HEADER")) is None:
        root.insert(len(root.findall("LICENSE")), header := etree.Element("HEADER"))
    media = header.findall("MEDIA_DESCRIPTOR")
    for each in media if came_from and saved_in and came_from != saved_in else ():
        assert came_from and saved_in
        if (relative := each.get("RELATIVE_MEDIA_URL")) and os.path.isfile(target := came_from / relative):  # noqa: PTH113
            each.set("RELATIVE_MEDIA_URL", _relative(target, saved_in))

    ours = next((each for each in media if _is_video(each) and _is_called(each, name)), None)
    if ours is None:
        kind = mimetypes.guess_type(name)[0]
        url = video if isinstance(video, str) else "file:///" + video.absolute().as_posix().lstrip("/")
        ours = etree.Element(
            "MEDIA_DESCRIPTOR", MEDIA_URL=_fit(url), MIME_TYPE=kind if kind in KNOWN_TYPES else "video/*"
        )
        ours.attrib.update({"TIME_ORIGIN": str(origin_ms)} if origin_ms else {})
        header.insert(len(media), ours)
    if isinstance(video, Path) and not (saved_in and os.path.isfile(saved_in / ours.get("RELATIVE_MEDIA_URL", ""))):  # noqa: PTH113
        if saved_in:
            ours.set("RELATIVE_MEDIA_URL", _relative(video, saved_in))
        elif "RELATIVE_MEDIA_URL" not in ours.attrib:
            ours.set("RELATIVE_MEDIA_URL", _fit(f"./{name}"))


def _likeliest(root: Element, video_name: str) -> Element | None:
    media = root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    return max(media, key=lambda each: (_is_video(each), _is_called(each, video_name)), default=None)


def _is_video(media: Element) -> bool:
    return not media.get("MIME_TYPE", "").startswith("audio")


def _is_called(media: Element, name: str) -> bool:
    return any(same_stem(each, name) for each in _names(media))


def _names(media: Element) -> list[str]:
    urls = filter(None, (media.get("MEDIA_URL"), media.get("RELATIVE_MEDIA_URL")))
    return list(dict.fromkeys(PureWindowsPath(form).name for url in urls for form in (url, unquote(url))))


def _relative(target: Path, folder: Path) -> str:
    relative = target.name
    with suppress(ValueError):  # on another drive
        relative = Path(os.path.relpath(target.parent.resolve() / target.name, folder.resolve())).as_posix()
    return _fit(relative if relative.startswith("../") else f"./{relative}")


def _fit(text: str) -> str:
    return NOT_XML.sub("?", text)
