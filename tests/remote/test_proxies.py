"""Proxies, and where the authorities to trust are found."""

import contextlib
import select
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.servers import free_port


class Tunnel(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        if self.server.status != 200:
            return
        with socket.create_connection(("127.0.0.1", int(self.path.partition(":")[2]))) as far:
            other = {far: self.connection, self.connection: far}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    if not (data := end.recv(1 << 16)):
                        return
                    other[end].sendall(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(monkeypatch, nginx):
    """Makes the command's requests go through a proxy, which answers with that status."""

    def start(status, scheme="http"):
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Tunnel))
        server.status, server.requests, server.handle_error = status, 0, lambda *_: None
        if scheme == "https":
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(nginx.certificate, nginx.certificate.with_name("key.pem"))
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(server.shutdown)
        monkeypatch.setenv("https_proxy", f"{scheme}://me:s3cr3t@127.0.0.1:{server.server_port}")
        return server

    for name in ("no_proxy", "NO_PROXY", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with contextlib.ExitStack() as stack:
        yield start


def test_a_proxy_is_trusted_as_a_server_is(command, nginx, model, proxy, monkeypatch):
    server, url = proxy(200, "https"), f"{nginx.tls_url}/model.onnx"
    assert "the proxy's certificate" in command.error("info", url)
    monkeypatch.setenv("CURL_CA_BUNDLE", str(nginx.certificate))
    assert command("info", url) == command("info", model)
    assert server.requests > 0
    assert "the server's certificate" in command.error(
        "info", url.replace("127.0.0.1", "localhost")
    )


def test_a_proxy_that_refuses_is_asked_once_and_named(command, nginx, proxy, monkeypatch):
    for status, cause in (407, "credentials"), (403, "does not let"), (502, "cannot reach"):
        server = proxy(status)
        message = command.error("info", f"{nginx.tls_url}/model.onnx")
        assert f"the proxy answered {status}" in message
        assert cause in message
        assert "s3cr3t" not in message
        assert server.requests == 1
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{free_port()}")
    assert "or the proxy" in command.error("info", f"{nginx.tls_url}/model.onnx")


@pytest.mark.parametrize(
    "bundle", ["pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "ssl/ca-bundle.pem"]
)
def test_the_authorities_of_other_systems(command, nginx, model, save, monkeypatch, bundle):
    """Those of Fedora and openSUSE, in an /etc that only the command sees."""
    etc = save(nginx.certificate.read_bytes(), f"etc/{bundle}").parents[bundle.count("/")]
    with_that_etc = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc]
    if subprocess.run([*with_that_etc, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this system gives a process no mounts of its own")
    for name in ("CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    line = [*with_that_etc, command.program, "info", f"{nginx.tls_url}/model.onnx"]
    assert subprocess.check_output(line, text=True) == command("info", model)
