"""Uses an installed wheel on the given model, with nothing but what the wheel depends on.

Given a file with a key and a certificate for 127.0.0.1 too, it also reads the model over HTTPS.
"""

import json
import lzma
import os
import re
import ssl
import subprocess
import sys
import sysconfig
import tempfile
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import onnxmap

command = Path(sysconfig.get_path("scripts"), "onnxmap")


def digests_of(path):
    with onnxmap.open(path) as model:
        return {sha256(tensor.numpy()).hexdigest() for tensor in model.weights.values()}


with tempfile.TemporaryDirectory() as folder:
    source, split, packed = Path(sys.argv[1]), Path(folder, "模型.onnx"), Path(folder, "model.xz")
    onnxmap.repack(source, split, external="重み.data")
    packed.write_bytes(lzma.compress(source.read_bytes()))
    listing = json.loads(subprocess.check_output([command, "tensors", packed, "--hash", "--json"]))
    assert listing
    assert digests_of(source) == digests_of(split) == {row["sha256"] for row in listing}


class Ranges(BaseHTTPRequestHandler):
    def do_GET(self):
        content = source.read_bytes()
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        part = content[first : last + 1]
        self.send_response_only(206)
        self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(content)}")
        self.send_header("Content-Length", str(len(part)))
        self.end_headers()
        self.wfile.write(part)


for certificate in sys.argv[2:]:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Ranges)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"https://127.0.0.1:{server.server_port}/model.onnx"
    untrusted = subprocess.run([command, "info", url], capture_output=True, text=True, check=False)
    assert "certificate" in untrusted.stderr
    os.environ["CURL_CA_BUNDLE"] = certificate
    assert digests_of(url) == digests_of(source)
    subprocess.run([command, "diff", url, source], check=True)

try:
    onnxmap.open(sys.argv[0])
except onnxmap.Error:
    print(f"onnxmap {onnxmap.__version__} works on Python {sys.version.split()[0]}")
else:
    sys.exit("a script was taken for a model")
