"""A language model behind any OpenAI-compatible server."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import httpx
import openai
from django.utils.translation import gettext as _

from botengine.forecaster.addresses import (
    PrivateAddress,
    PublicTransport,
    check_server_address,
    host_and_port,
    private_server,
)
from botengine.forecaster.calling import Answer, Call
from botengine.forecaster.chat import completion
from botengine.forecaster.prompting import Messages
from botengine.forecaster.replies import storable
from studies.errors import Refused
from studies.money import Micros

MAX_REPLY_BYTES = 8 * 2**20
RETRIES = 4
TIMEOUT_SECONDS = 600
THINKING_TOKENS = 8000
TEMPLATE_TOKENS_PER_MESSAGE = 50
_PLAIN_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent"}


class _Limited(httpx.SyncByteStream):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise httpx.ReadError("The reply is too large.")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _limit(response: httpx.Response) -> None:
    """Staff choose the server, so its reply must not be able to fill the worker's memory, packed or not."""
    response.headers.pop("content-encoding", None)
    response.stream = _Limited(response.stream)


@dataclass
class ServerModel:
    address: str
    name: str
    input_price_micros: Micros
    """For a million tokens."""
    output_price_micros: Micros
    api_key: str = field(default="", repr=False)
    thinks: bool = False
    """A reasoning model: it takes no temperature, and spends tokens before it replies."""
    private_servers: Collection[str] = ()

    def __post_init__(self) -> None:
        check_server_address(self.address)
        if not (self.api_key.isascii() and self.api_key.isprintable()):
            raise Refused(_("The API key holds a character that no key has. Paste it again."))
        self._client = openai.OpenAI(
            base_url=self.address,
            api_key="set on each request",
            max_retries=RETRIES,
            timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=10),
            http_client=httpx.Client(
                transport=PublicTransport(self.private_servers),
                event_hooks={"request": [self._sign], "response": [_limit]},
            ),
        )

    def _sign(self, request: httpx.Request) -> None:
        """The SDK adds keys and account ids from the environment. Those are the operator's, not this server's."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        request.headers["Accept-Encoding"] = "identity"
        if self.api_key:
            request.headers["Authorization"] = f"Bearer {self.api_key}"

    def call(self, messages: Messages, max_tokens: int, temperature: float = 0, sample: int = 0) -> Call:
        most_output = max_tokens + THINKING_TOKENS * self.thinks
        request: dict[str, Any] = {"model": self.name, "messages": messages}
        if self.thinks:
            request["max_completion_tokens"] = most_output
        else:
            request |= {"max_tokens": most_output, "temperature": temperature}
        # No tokeniser makes more tokens than there are bytes.
        most_input = sum(
            len(each["content"].encode(errors="replace")) + TEMPLATE_TOKENS_PER_MESSAGE for each in messages
        )
        run = partial(self._complete, request, most_input, most_output)
        return Call([self.address, request, sample], run, self._cost(most_input, most_output))

    def _cost(self, input_tokens: int, output_tokens: int) -> Micros:
        return math.ceil(
            (input_tokens * self.input_price_micros + output_tokens * self.output_price_micros) / 1e6
        )

    def _complete(self, request: dict[str, Any], most_input: int, most_output: int) -> Answer:
        most_micros = self._cost(most_input, most_output)
        try:
            reply = self._client.chat.completions.create(**request)
            choice, usage = reply.choices[0], reply.usage
            text = self._without_key(choice.message.content or "")
            tokens = (
                (int(usage.prompt_tokens), int(usage.completion_tokens))
                if usage
                else (most_input, most_output)
            )
        except openai.APITimeoutError:
            return Answer(cost_micros=most_micros, error=_("The model's server did not answer in time."))
        except (openai.APIConnectionError, httpx.TransportError) as error:
            raise self._unreachable(
                error.__cause__ if isinstance(error, openai.APIError) else error
            ) from None
        except openai.APIStatusError as error:
            return self._rejected(error)
        except (AttributeError, IndexError, TypeError, ValueError, openai.APIError):
            return Answer(cost_micros=most_micros, error=_("The server's reply was not a chat completion."))
        return Answer(
            completion(text, choice.finish_reason == "length", *tokens), max(0, self._cost(*tokens))
        )

    def _unreachable(self, cause: BaseException | None) -> Refused:
        if isinstance(cause, PrivateAddress):
            return private_server(self.address)
        message = _("The model's server at %s could not be reached or read. Finished calls are kept.")
        return Refused(message % host_and_port(self.address))

    def _rejected(self, error: Any) -> Answer:
        status = error.status_code
        if "insufficient_quota" in (error.code, error.type) or status == 402:
            raise Refused(_("The model's account is out of credit. Finished calls are kept.")) from None
        if status in (401, 403):
            raise Refused(_("The model's server refused the API key (status %d).") % status) from None
        if status == 404 or status < 400:
            raise Refused(
                _('The server has no model "%s" at that address. The address usually ends in /v1.')
                % self.name
            ) from None
        if status == 429:
            raise Refused(
                _("The model's server is limiting calls. Make fewer at once, and run again.")
            ) from None
        detail = error.body.get("message", "") if isinstance(error.body, dict) else ""
        return Answer(
            error=_("The model's server answered with status %(status)d. %(detail)s")
            % {"status": status, "detail": storable(self._without_key(str(detail)))[:300]}
        )

    def _without_key(self, text: str) -> str:
        # A short placeholder such as "none" or "0", which local servers accept, is no secret.
        return text.replace(self.api_key, "[key]") if len(self.api_key) >= 8 else text
