"""Live results for other Python programs."""

import ssl
from collections.abc import AsyncIterator
from os import PathLike
from typing import Any

import aiohttp
from yarl import URL

from signcam.core.errors import SigncamError


async def subscribe(
    url: str, provisional: bool = False, cert: str | PathLike[str] | None = None, *, events: bool = False
) -> AsyncIterator[dict[str, Any]]:
    """Each analysed frame's record from a running `signcam live`, until it stops.

    `url` is the address that it printed, token included. Records come once their score has settled, within half a
    second; with `provisional`, they come at once. `cert` is the certificate file of a server that signed its own.
    With `events`, the records are not frames but people who came or went, and spans that began or ended.

        async for record in signcam.subscribe(url):
            print(record["time"], record["fingerspelling"]["label"])
    """
    page = URL(url)
    address = page.with_path("/api/results").with_query(provisional=int(provisional), events=int(events))
    headers = {"Authorization": f"Bearer {page.query.get('token', '')}"}
    trust = ssl.create_default_context(cafile=cert)
    trust.check_hostname = cert is None  # that very certificate vouches for the server under any name
    try:
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(address, headers=headers, ssl=trust) as socket,
        ):
            while (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
                yield message.json()
    except aiohttp.WSServerHandshakeError as error:
        raise SigncamError(f"{page.origin()} refused us ({error.status}); give the URL with its token.") from None
    except aiohttp.ClientConnectorCertificateError:
        raise SigncamError(f"The certificate of {page.origin()} is not trusted; name its file in `cert`.") from None
    except aiohttp.ClientError as error:
        raise SigncamError(f"Cannot reach signcam at {page.with_query(None)}.") from error
    if message.data != aiohttp.WSCloseCode.GOING_AWAY:
        raise SigncamError(message.extra or "The connection to signcam was lost.")
