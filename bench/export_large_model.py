#!/usr/bin/env python3
"""Export two BART-large checkpoints as one model of 3.2 GB, with one data file.

It downloads them, and needs `torch`, `transformers` and 10 GB of memory.
"""

import argparse
import tempfile
from pathlib import Path

import torch
import transformers

import onnxmap

CHECKPOINTS = "facebook/bart-large-mnli", "facebook/bart-large-cnn"


class Both(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.parts = torch.nn.ModuleList(
            transformers.BartModel.from_pretrained(name, attn_implementation="eager")
            for name in CHECKPOINTS
        )

    def forward(self, tokens: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(
            part(tokens, decoder_input_ids=tokens, use_cache=False).last_hidden_state
            for part in self.parts
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    output = parser.parse_args().folder / "bart.onnx"
    if output.exists():
        return
    with tempfile.TemporaryDirectory(dir=output.parent) as folder, torch.no_grad():
        scattered = f"{folder}/bart.onnx"
        torch.onnx.export(
            Both().eval(),
            (torch.arange(8).reshape(1, 8),),
            scattered,
            input_names=["tokens"],
            output_names=["mnli", "cnn"],
            opset_version=17,
            dynamo=False,
        )
        onnxmap.repack(scattered, output, external="bart.onnx_data")


if __name__ == "__main__":
    main()
