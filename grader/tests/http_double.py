"""A web server on the loopback interface, for doubles of outside services."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit


@contextmanager
def serving(answer):
    """`answer` gets each request, and returns a status, a JSON value and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            data = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            is_json = self.headers.get("Content-Type") == "application/json"
            address = urlsplit(self.path)
            request = SimpleNamespace(
                method=self.command,
                path=address.path,
                query=dict(parse_qsl(address.query)),
                headers=self.headers,
                fields=json.loads(data) if is_json else dict(parse_qsl(data)),
            )
            if (reply := answer(request)) is None:
                return  # the connection just closes
            status, value, *headers = reply
            body = json.dumps(value).encode()
            self.send_response(status)
            for name, text in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, text)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = do_PATCH = handle_any  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
