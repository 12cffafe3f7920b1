"""Runs a module as a process that speaks go-plugin's protocol over gRPC."""

import faulthandler
import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

from ._exports import EXPORTS, answer
from .module import Module

SERVICE = "anole.plugin.v1.Plugin"


def serve(module: Module) -> NoReturn:
    """Answers the host's calls until the host is gone."""
    if os.environ.get("ANOLE_PLUGIN") != "1":
        sys.exit("This is a plugin for anole. Try it with anole plugin run.")
    if sys.platform == "win32":
        sys.exit("The Python SDK needs Unix sockets: run anole in WSL.")
    faulthandler.enable()  # A crash in a native library then shows its traceback too.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The host may kill the process at any moment, and a buffer would be lost.
        sys.stdout.reconfigure(line_buffering=True)

    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    server = new_server(module)
    server.add_insecure_port("unix:" + socket)
    server.start()
    # The first newline ends any line that the plugin's imports have left open.
    print(f"\n1|1|unix|{socket}|grpc", flush=True)
    sys.stdin.read()  # It ends when the host does.
    os._exit(0)  # An orderly exit would wait for a call that may never end.


def new_server(module: Module) -> Any:
    # gRPC is imported here so that a plugin's unit tests run without it.
    try:
        import grpc
        from google.protobuf.wrappers_pb2 import BytesValue
        from grpc_health.v1 import health, health_pb2, health_pb2_grpc
    except ModuleNotFoundError as error:
        sys.exit(
            f"{error}: run anole plugin build on the plugin's folder, or "
            f"{sys.executable} -m pip install grpcio grpcio-health-checking"
        )

    def method(export: str) -> Any:
        def handle(request: Any, _context: Any) -> Any:
            return BytesValue(value=answer(module, export, request.value))

        return grpc.unary_unary_rpc_method_handler(
            handle, BytesValue.FromString, BytesValue.SerializeToString
        )

    methods = {export.capitalize(): method(export) for export in EXPORTS}
    server = grpc.server(
        # With one thread, a plugin may keep things that are tied to their thread.
        ThreadPoolExecutor(max_workers=max(1, module.max_calls)),
        handlers=[grpc.method_handlers_generic_handler(SERVICE, methods)],
        options=[("grpc.max_receive_message_length", -1)],
    )
    checker = health.HealthServicer()
    checker.set("plugin", health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checker, server)
    return server
