"""The back end of `--model NAME`: the Messages API, through the anthropic SDK."""

import json
from functools import cached_property

import anthropic
from anthropic.types import Message, OutputConfigParam

from correct.model.backend import BusyError, ModelError, Request, Response

MAX_TOKENS = 21_000  # more needs streaming
TRIES = 4
PASSING_FAULTS = (408, 409, 429)
PROBLEMS = {
    "end_turn": "",
    "stop_sequence": "",
    "max_tokens": "the reply was cut off at the length limit",
    "model_context_window_exceeded": "the reply was cut off at the end of the context window",
    "refusal": "the model refused",
}
KEY_ADVICE = "Set ANTHROPIC_API_KEY to a valid key, or use --model-command."


class SdkBackend:
    def __init__(self, name: str, timeout: float) -> None:
        self.name = name
        self._timeout = timeout

    @cached_property
    def _client(self) -> anthropic.Anthropic:
        # The SDK's own retries would be calls that the budget never sees.
        return anthropic.Anthropic(max_retries=0, timeout=self._timeout)

    def send(self, request: Request) -> Response:
        config: OutputConfigParam = {}
        if request.schema:
            schema = anthropic.transform_schema(request.schema)
            config["format"] = {"type": "json_schema", "schema": schema}
        try:
            message = self._client.messages.create(
                model=self.name,
                max_tokens=MAX_TOKENS,
                system=request.system or anthropic.omit,
                messages=[{"role": "user", "content": request.user}],
                output_config=config or anthropic.omit,
            )
        except anthropic.APIStatusError as error:
            raise self._refused(error) from error
        except anthropic.APIConnectionError as error:
            raise BusyError(
                f"No answer from the model's server: {str(error).rstrip('.')}. "
                "Check the network, ANTHROPIC_BASE_URL and --model-timeout.",
                tries=2,
            ) from error
        except (TypeError, anthropic.AnthropicError) as error:  # TypeError: there is no credential
            raise ModelError(f"Cannot call {self.name}: {error} {KEY_ADVICE}") from error
        except json.JSONDecodeError:
            message = None
        if not isinstance(message, Message) or not isinstance(message.content, list):
            raise ModelError("The server did not answer with a message. Check ANTHROPIC_BASE_URL.")
        return _response(message)

    def _refused(self, error: anthropic.APIStatusError) -> ModelError:
        status = error.status_code
        said = f"The model's server answered {status}: {error.message[:300]!r}."
        if status in PASSING_FAULTS or status >= 500:
            wait = _seconds(error.response.headers.get("retry-after", ""))
            return BusyError(f"{said} Try again later.", tries=TRIES, wait=wait)
        if status in (401, 403):
            return ModelError(f"{said} {KEY_ADVICE}")
        return ModelError(f"{said} Check the model's name, `{self.name}`, and the input's size.")


def _response(message: Message) -> Response:
    reason = str(message.stop_reason)
    return Response(
        "".join(block.text or "" for block in message.content if block.type == "text"),
        PROBLEMS.get(reason, f"the reply ended with `{reason}`"),
        getattr(message.usage, "input_tokens", 0) or 0,
        getattr(message.usage, "output_tokens", 0) or 0,
    )


def _seconds(header: str) -> float | None:
    try:
        return max(0.0, float(header))
    except ValueError:
        return None
