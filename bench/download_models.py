#!/usr/bin/env python3
"""Download three real models to the Hugging Face cache, and link them into a folder."""

import argparse
from pathlib import Path

from huggingface_hub import hf_hub_download

MODELS = {
    "minilm": ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    "kokoro": ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
    "piper": ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, (repository, file) in MODELS.items():
        link = folder / f"{name}.onnx"
        if not link.exists():
            link.unlink(missing_ok=True)
            link.symlink_to(hf_hub_download(repository, file))


if __name__ == "__main__":
    main()
