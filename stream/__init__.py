"""Live video: sources, analysis, encoding and the server. Everything that knows of asyncio is here."""
