"""Encrypts what was computed from a text under that text itself, so that only someone who has the text can read it.

A parse spells out its words, and an encoder's vector can be partly turned back into them. This is convergent
encryption. The stream is SHAKE-256 of the secret and a keyed checksum of the value, which also reveals damage.
"""

import hashlib
import hmac

CHECKSUM_BYTES = 16


class Seal:
    """The key to one value. `address` says where to store it, and tells nothing of the text."""

    def __init__(self, kind: str, text: str) -> None:
        digest = hashlib.sha512(f"{kind}\n{text}".encode(errors="surrogatepass")).digest()
        self.address = digest[:16]
        self._secret = digest[32:]

    def close(self, value: bytes) -> bytes:
        """The value, encrypted."""
        checksum = self._checksum(value)
        return checksum + self._masked(value, checksum)

    def open(self, sealed: bytes) -> bytes | None:
        """The value again, or None if it is damaged."""
        checksum = sealed[:CHECKSUM_BYTES]
        value = self._masked(sealed[CHECKSUM_BYTES:], checksum)
        return value if self._checksum(value) == checksum else None

    def _checksum(self, value: bytes) -> bytes:
        return hmac.digest(self._secret, value, "sha256")[:CHECKSUM_BYTES]

    def _masked(self, data: bytes, checksum: bytes) -> bytes:
        stream = hashlib.shake_256(self._secret + checksum).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
