"""Models on HTTP and HTTPS servers."""

from __future__ import annotations

import binascii
from collections.abc import Mapping

from . import _core
from ._references import Secret


class Url:
    """An address, and how to ask for it. It pickles without its query, password and headers."""

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str] | None,
        timeout: float | None,
        retries: int | None,
    ) -> None:
        headers = {} if headers is None else headers
        if not isinstance(headers, Mapping) or not all(
            isinstance(text, str) for header in headers.items() for text in header
        ):
            raise TypeError("headers must be a mapping from str to str")
        lines = [f"{name}: {value}" for name, value in headers.items()]
        self._name = _core.without_secrets(url)
        # A query may choose the model. 16 bits tell queries apart, and are too few to recover one.
        variant = binascii.crc_hqx(url.partition("?")[2].encode(errors="surrogatepass"), 0)
        self._access = Secret((url, lines), (self._name, []), f"{self._name}?{variant}", self._name)
        self._patience = (timeout, retries)

    def name(self) -> str:
        return self._name

    def request(self) -> tuple[str, _core.UrlOptions]:
        url, lines = self._access.value
        try:
            return url, _core.url_options(lines, *self._patience)
        except TypeError:
            raise TypeError("timeout must be a number of seconds, and retries a count") from None
