"""The network between a phone and the piece, as someone else on it has it."""

import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


DROP = "drop"
SIGN_IN_PAGE = 200, [("Content-Type", "text/html")], b"<html>Sign in to the gallery's Wi-Fi</html>"


class Relay(ThreadingHTTPServer):
    """Listens at 127.0.0.2, and passes requests on from there. `heard` has each, as (method, path, headers, body).

    `meddle` is given each, and may wait. It returns None to pass it on, DROP to lose it, or an answer of its own.
    """

    def __init__(self, port):
        super().__init__(("127.0.0.2", 0), Passer)
        self.port, self.heard = port, []
        self.meddle = lambda *request: None
        self.url = f"http://127.0.0.2:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def send(self, method, path, headers, body):
        line = http.client.HTTPConnection("127.0.0.1", self.port, timeout=5, source_address=("127.0.0.2", 0))
        line.request(method, path, body or None, headers)
        answer = line.getresponse()
        return answer.status, answer.getheaders(), answer.read()

    def handle_error(self, request, client_address):
        """A piece that is not there drops the phone's connection."""


class Passer(BaseHTTPRequestHandler):
    def do_GET(self):
        request = self.command, self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.heard.append(request)
        answer = self.server.meddle(*request) or self.server.send(*request)
        if answer == DROP:
            return
        status, headers, body = answer
        self.send_response_only(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *words):
        pass
