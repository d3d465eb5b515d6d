import re
from pathlib import Path
from typing import Any

import click

from signcam.commands.options import hand_option, model_option, sessions_option, words_option

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _size(ctx: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9]\d{1,3}) ?[xX×] ?([1-9]\d{1,3})", text.strip())):
        raise click.BadParameter("write it as 1280x720.")
    return int(match[1]), int(match[2])


@click.command("live", short_help="Serve the live page.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on; 0.0.0.0 for all.")
@click.option("--port", type=click.IntRange(0, 65535), default=8642, show_default=True, help="0 takes a free one.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--record", is_flag=True, help="Record from the start.")
@click.option("--title", default="", help="The title of recordings; the page can change it.")
@click.option("--signer", default="", help="Who signs in recordings; the page can change it.")
@sessions_option
@model_option
@words_option
@hand_option
@click.option("--size", default="1280x720", callback=_size, show_default=True, help="A local camera's picture size.")
@click.option("--fps", type=click.FloatRange(1, 240), help="A local camera's frame rate.  [default: its own]")
@click.option("--mjpeg/--no-mjpeg", default=True, show_default=True, help="Ask a local camera for MJPEG.")
@click.option("--rtsp-transport", type=click.Choice(["tcp", "udp"], case_sensitive=False), default="tcp")
@click.option("--publish", metavar="RTSP_URL", help="Send the video, with overlays, to an RTSP server.")
@click.option("--cert", type=FILE, help="Serve HTTPS with this PEM certificate.")
@click.option("--key", type=FILE, help="The certificate's key, if it is in a file of its own.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A further host name to answer to.")
@click.option(
    "--ice-server", multiple=True, envvar="SIGNCAM_ICE_SERVERS", metavar="URL", help="A STUN or TURN server to use."
)
@click.option("--max-viewers", type=click.IntRange(1), default=64, show_default=True)
@click.option("--log-format", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
def command(**options: Any) -> None:
    """Serve the live page, and print its address.

    SOURCE is a camera's number or path, an rtsp:// URL, the http:// URL of an MJPEG stream, a video file, `browser` or
    `demo`; the default is the first camera. With several, the first plays and the page offers the rest.

    Passwords can stay off the command line, in SIGNCAM_RTSP_PASSWORD (for MJPEG too) and SIGNCAM_PUBLISH_PASSWORD.
    """
    from types import SimpleNamespace

    from signcam.service import run

    run(SimpleNamespace(**options))
