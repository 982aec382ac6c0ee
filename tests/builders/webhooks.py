"""A webhook's receiver on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

from standardwebhooks import Webhook


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 204
        self.server.requests.put((dict(self.headers), body))
        self.server.answering.wait(120)
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    """It answers with `statuses` in turn, and then accepts everything."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook/private-path?key=private-key"
        self.secret, self.statuses, self.requests, self.answering = "", [], Queue(), threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def next(self):
        """Waits for a message, checks its signature, and adds its `id`."""
        headers, body = self.requests.get(timeout=60)
        return Webhook(self.secret).verify(body, headers) | {"id": headers["webhook-id"]}

    def collect(self):
        return [self.next() for _ in range(self.requests.qsize())]
