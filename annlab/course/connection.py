"""The line between the browser and a kernel, tuned for sliders."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends every message at once.

    By default TCP holds a small message back until the last is acknowledged (Nagle's algorithm),
    which adds some 40 ms to each frame of an explorer.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
