"""HTTP, WebSockets and WebRTC: who gets in, and what the pages can ask for."""
