"""The places where pygls's defaults do not suit us."""

import logging
from typing import Any

from cattrs import Converter
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage, LanguageServerProtocol

_MALFORMED = "stilltrue/malformed"


class Protocol(LanguageServerProtocol):
    def __init__(self, server: Any, converter: Converter) -> None:
        super().__init__(server, converter)
        self.fm.add_builtin_feature(_MALFORMED, _refuse)
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexplained)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a request with malformed parameters unanswered, and its client waiting."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                return JsonRPCRequestMessage(data["id"], _MALFORMED, self.VERSION, data["method"])
            raise


def make_converter() -> Converter:
    """Leaves the parameters of our own messages as JSON, where pygls would make named tuples of them."""
    converter = converters.get_converter()
    for message in (JsonRPCRequestMessage, JsonRPCNotification):
        converter.register_structure_hook(message, lambda data, cls: cls(**{"params": None} | data))
    converter.register_structure_hook(JsonRPCResponseMessage, lambda data, cls: cls(**data))
    return converter


def request_failed(message: str, data: dict[str, object] | None = None) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value, data)


def _is_unexplained(record: logging.LogRecord) -> bool:
    """pygls would log a traceback for each refusal that the user has been shown."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, JsonRpcException) and error.code == types.LSPErrorCodes.RequestFailed.value)


def _refuse(method: str) -> None:
    raise JsonRpcInvalidParams(f"The parameters of {method} are malformed.")
