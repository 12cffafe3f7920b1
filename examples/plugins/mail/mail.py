"""A process plugin for anole: a loader for .eml and .mbox files.

pip install grpcio grpcio-health-checking
anole plugin install --interpreter python3 mail.py
"""

import email.policy
import hashlib
import json
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage
from typing import Any

import grpc
from google.protobuf.wrappers_pb2 import BytesValue
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

Json = dict[str, Any]
Message = tuple[Json, bytes]  # a header and its payload


def describe(header: Json, payload: bytes) -> Message:
    loader = {
        "name": "mail",
        "description": "Reads e-mail messages and mailboxes.",
        "match": ["*.eml", "*.mbox"],
    }
    return {"contract": 1, "name": "mail", "version": "1.0.0", "loaders": [loader]}, b""


def load(header: Json, payload: bytes) -> Message:
    items: list[Json] = []
    out = bytearray()
    for file in header["items"]:
        start, end = file.get("data", (0, 0))
        try:
            items.append({"documents": documents(payload[start:end], out)})
        except (LookupError, ValueError) as error:  # only this file fails
            items.append({"error": {"code": "damaged", "message": str(error)}})
    return {"items": items}, bytes(out)


def documents(data: bytes, out: bytearray) -> list[Json]:
    """Returns a document for each message, and adds their texts to out."""
    mailbox = data.startswith(b"From ")
    found: dict[str, Json] = {}
    for raw in re.split(rb"(?m)^From .*\n", data) if mailbox else [data]:
        message = email.message_from_bytes(raw, policy=email.policy.default)
        text = text_of(message).encode(errors="replace")
        # A key must survive edits to the rest of the mailbox, so it is not the position.
        key = (
            field(message, "Message-ID").strip("<>")
            or hashlib.sha256(raw.strip()).hexdigest()[:16]
        )
        if not text.strip() or key in found:
            continue
        metadata = {"from": field(message, "From"), "to": field(message, "To")}
        if date := getattr(message["Date"], "datetime", None):
            metadata["date"] = date.isoformat()
        found[key] = {
            "key": key if mailbox else "",
            "title": field(message, "Subject"),
            "content_type": "email",
            "metadata": metadata,
            "text": [len(out), len(out) + len(text)],
            "marks": [{"at": 0, "part": field(message, "Subject")}],
        }
        out += text
    return list(found.values())


def field(message: EmailMessage, name: str) -> str:
    return str(message.get(name, "")).encode(errors="replace").decode()


def text_of(message: EmailMessage) -> str:
    body = message.get_body(("plain",))
    return "\n".join(
        (body.get_content() if body else field(message, "Subject")).splitlines()
    )


def method(export: Callable[[Json, bytes], Message]) -> Any:
    def call(request: BytesValue, context: Any) -> BytesValue:
        line, _, payload = request.value.partition(b"\n")
        header, out = export(json.loads(line), payload)
        return BytesValue(value=json.dumps(header).encode() + b"\n" + out)

    return grpc.unary_unary_rpc_method_handler(
        call, BytesValue.FromString, BytesValue.SerializeToString
    )


def main() -> None:
    server = grpc.server(
        ThreadPoolExecutor(), options=[("grpc.max_receive_message_length", -1)]
    )
    methods = {"Describe": method(describe), "Load": method(load)}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("anole.plugin.v1.Plugin", methods)]
    )
    checker = health.HealthServicer()
    checker.set("plugin", health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checker, server)

    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    server.add_insecure_port("unix:" + socket)
    server.start()
    print(f"1|1|unix|{socket}|grpc", flush=True)
    sys.stdin.read()  # it ends when the host does
    os._exit(0)  # without waiting for a call that may never end


if __name__ == "__main__":
    main()
