"""The H.264 level that a browser is told, against the one that is encoded."""

from driving import live
from footage import write_demo

WATCH_DECODERS = """
delete window.RTCPeerConnection;
window.codecs = [];
const configure = VideoDecoder.prototype.configure;
VideoDecoder.prototype.configure = function (config) { codecs.push(config.codec); configure.call(this, config); };
addEventListener("frameshown", () => (window.shownWith = codecs.at(-1)));
"""


def test_the_socket_player_takes_the_level_from_the_video(page, small_clip, tmp_path):
    large = write_demo(tmp_path / "large.mp4", seconds=1, fps=4, size=(1920, 1080))
    page.add_init_script(WATCH_DECODERS)
    with live(small_clip, large) as server:
        page.goto(server.url)
        page.wait_for_function("() => window.shownWith === 'avc1.42c015'")
        server.ask("/api/source", {"name": "large.mp4"})
        page.wait_for_function("() => window.shownWith === 'avc1.42c028'")
