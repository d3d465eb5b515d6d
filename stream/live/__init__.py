"""From a source to its audience: the asyncio pipeline and its stages."""
