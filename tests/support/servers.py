"""HTTP servers on loopback: nginx, and a scripted one for faults and delay."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote_to_bytes


@dataclass
class Exchange:
    """A request, and the reply that RFC 9110 asks for, which a script may then change."""

    number: int
    path: str
    query: str
    request: dict
    connection: int
    status: int = 404
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    cut_at: int | None = None
    """Closes the connection after this much of the body."""
    stall: float = 0
    """Waits this long before closing it."""
    time: float = field(default_factory=time.monotonic)
    sent: int = 0

    def answer(self, status, body=b"", **headers):
        self.status, self.body = status, body
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.headers.setdefault("Content-Length", len(body))

    def serve(self, file, ranges):
        status = file.stat()
        size, tag = status.st_size, f'"{status.st_mtime_ns}"'
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.request.get("range", ""))
        if not (asked and ranges):
            return self.answer(200, file.read_bytes(), ETag=tag)
        first, last = int(asked[1]), min(int(asked[2]), size - 1)
        if first >= size:
            return self.answer(416, Content_Range=f"bytes */{size}")
        with file.open("rb", buffering=0) as opened:
            body = os.pread(opened.fileno(), last - first + 1, first)
        return self.answer(206, body, ETag=tag, Content_Range=f"bytes {first}-{last}/{size}")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server
        path, _, query = self.path.partition("?")
        request = {name.lower(): value for name, value in self.headers.items()}
        with server.lock:
            each = Exchange(len(server.log), path, query, request, self.client_address[1])
            server.log.append(each)
        file = server.folder / os.fsdecode(unquote_to_bytes(path)).lstrip("/")
        each.serve(file, server.ranges) if file.is_file() else each.answer(404)
        server.script(each)
        time.sleep(max(0, each.time + server.delay - time.monotonic()))

        self.send_response_only(each.status)
        for name, value in ({"Date": self.date_time_string()} | each.headers).items():
            self.send_header(name, value)
        self.end_headers()
        body = memoryview(each.body)[: each.cut_at if self.command == "GET" else 0]
        each.body = b""
        for start in range(0, len(body), 1 << 20):
            each.sent = min(start + (1 << 20), len(body))
            self.wfile.write(body[start : each.sent])
        server.ending.wait(each.stall)
        self.close_connection |= each.cut_at is not None

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    """Serves a folder while in a `with`. `script` sees each `Exchange` before its reply is sent."""

    request_queue_size = 128

    def __init__(self, folder, *, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.delay = Path(folder), delay
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda exchange: None
        self.ranges = True
        self.log = []
        self.lock, self.ending = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ending.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client may hang up at any time."""

    @property
    def sent(self):
        return sum(each.sent for each in self.log)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(port, process):
    while True:
        assert process.poll() is None, "the server has ended"
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)


def make_certificate(folder):
    """A self-signed one for 127.0.0.1, with its key beside it."""
    line = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=t"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    )
    subprocess.run(line.split(), cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem"


@dataclass
class Nginx:
    url: str
    tls_url: str
    certificate: Path


@contextlib.contextmanager
def nginx(folder, scratch):
    """Serves the folder with and without TLS. A path below /down/ redirects to plain HTTP."""
    with socket.create_server(("127.0.0.1", 0)) as held:  # So that the two differ.
        plain, tls = held.getsockname()[1], free_port()
    certificate = make_certificate(scratch)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (scratch / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr crit;
        events {{}}
        http {{
          access_log off; sendfile on; default_type application/octet-stream;
          {" ".join(f"{kind}_temp_path temp;" for kind in kinds)}
          server {{
            listen 127.0.0.1:{plain}; listen 127.0.0.1:{tls} ssl;
            ssl_certificate certificate.pem; ssl_certificate_key key.pem;
            root "{folder}";
            location ~ ^/down(/.*) {{ return 302 http://127.0.0.1:{plain}$1; }}
          }}
        }}""")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", scratch, "-c", "nginx.conf"]) as process:
        try:
            wait_for(tls, process)
            yield Nginx(f"http://127.0.0.1:{plain}", f"https://127.0.0.1:{tls}", certificate)
        finally:
            process.terminate()
