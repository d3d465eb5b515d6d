"""Live results for other Python programs."""

from collections.abc import AsyncIterator
from typing import Any

import aiohttp
from yarl import URL

from signcam.trackers.errors import SigncamError


async def subscribe(url: str, provisional: bool = False) -> AsyncIterator[dict[str, Any]]:
    """Each analysed frame's record from a running `signcam live`, until it stops.

    `url` is the address that it printed, token included. Records come once their score has settled, within half a
    second; with `provisional`, they come at once.

        async for record in signcam.subscribe(url):
            print(record["time"], record["fingerspelling"]["label"])
    """
    page = URL(url)
    address = page.with_path("/api/results").with_query(provisional=int(provisional))
    headers = {"Authorization": f"Bearer {page.query.get('token', '')}"}
    try:
        async with aiohttp.ClientSession() as session, session.ws_connect(address, headers=headers) as socket:
            while (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
                yield message.json()
    except aiohttp.WSServerHandshakeError as error:
        raise SigncamError(f"{page.origin()} refused us ({error.status}); give the URL with its token.") from None
    except aiohttp.ClientError as error:
        raise SigncamError(f"Cannot reach signcam at {page.with_query(None)}.") from error
    if socket.close_code == aiohttp.WSCloseCode.TRY_AGAIN_LATER:
        raise SigncamError(str(message.extra))
