import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.core.secrets import public, without_secrets


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://host:8443/a@b/talk.mp4?X-Amz-Credential=k/us&Signature=s#t", "https://host:8443/a@b/talk.mp4"),
        ("zip://a.mp4::sftp://ann:p@ss@host/b.zip", "zip://a.mp4::sftp://host/b.zip"),
        ("/clips/what?#1.mp4", "/clips/what?#1.mp4"),
    ],
)
def test_an_address_is_shown_without_its_secrets(address, shown):
    assert public(address) == shown


@given(st.text("@/#?:%!x", max_size=6))
def test_no_part_of_a_password_is_shown(middle):
    assert without_secrets(f"Cannot open 'rtsp://ann:s{middle}t@cam/live'.") == "Cannot open 'rtsp://cam/live'."
