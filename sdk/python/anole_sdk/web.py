"""Fetching through the host, which keeps to the user's origin and adds the token."""

from dataclasses import KW_ONLY, dataclass, field

from .error import Error


@dataclass
class Request:
    """An HTTP GET."""

    url: str
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = field(default=0.0, compare=False)
    """The seconds that the host lets pass since its last request, up to 30."""


@dataclass
class Response:
    """The answer to a request, after any redirects."""

    request: Request
    _: KW_ONLY
    url: str = ""
    """Where the redirects ended."""
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    """The names of the headers are in lower case."""
    body: bytes = b""
    error: Error | None = None
    """Why there is no response."""


@dataclass(eq=False)
class Pending(BaseException):
    """The host has yet to fetch a URL. `except Exception` lets this through."""

    request: Request


@dataclass
class Web:
    """How a source fetches URLs.

    A plugin cannot wait for the host. So a fetch that has no response yet raises
    Pending, and the host fetches the URL and repeats the call from its start.
    """

    fetched: list[Response] = field(default_factory=list)
    """The responses so far. A test fills it in."""

    def get(self, url: str) -> bytes:
        """Returns the body at a URL. Any status but 200 is an Error."""
        response = self.fetch(url)
        if response.status != 200:
            raise Error("failed", f"{url} answered with the status {response.status}")
        return response.body

    def fetch(
        self, url: str, headers: dict[str, str] | None = None, delay: float = 0.0
    ) -> Response:
        """Returns the response to a request, whatever its status."""
        request = Request(url, dict(headers or {}), delay)
        for response in self.fetched:
            if response.request != request:
                continue
            if response.error is not None:
                raise response.error
            return response
        raise Pending(request)
