"""PyTorch's two exporters and ONNX Runtime's quantizers, as their users call them."""

import warnings

import numpy as np
import onnx

EXPORTERS = ("dynamo", "script")


def taking_in_order(model, names):
    """Has a model of `transformers` take those inputs by position, and give its first output."""
    from transformers import masking_utils

    # No input here packs several sequences, and the older exporter lacks what looks for that.
    masking_utils.find_packed_sequence_indices = lambda positions: None
    base = type(model)

    def forward(self, *inputs):
        return base.forward(self, **dict(zip(names, inputs, strict=True)))[0]

    model.__class__ = type(base.__name__, (base,), {"forward": forward})
    model.config.use_cache = False
    return model


def export(module, inputs, path, exporter, **options):
    """`inputs` has an example for each name."""
    import torch

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamo=exporter == "dynamo",
            verbose=False,
            **options,
        )
    return path


def quantize_dynamic(source, path, **options):
    from onnxruntime import quantization

    quantization.quantize_dynamic(source, path, **options)
    return path


def quantize_static(source, path, feeds, form, **options):
    """The form is "QDQ" or "QOperator"."""
    from onnxruntime import quantization

    class Once(quantization.CalibrationDataReader):
        left = iter([{name: np.asarray(value) for name, value in feeds.items()}])

        def get_next(self):
            return next(self.left, None)

    quantization.quantize_static(source, path, Once(), quantization.QuantFormat[form], **options)
    return path


def quantize_bits(source, path, form="QOperator", hqq=False, **options):
    from onnxruntime import quantization
    from onnxruntime.quantization import matmul_nbits_quantizer as n_bits

    if hqq:
        config = n_bits.HQQWeightOnlyQuantConfig(**options)
    else:
        form = quantization.QuantFormat[form]
        config = n_bits.DefaultWeightOnlyQuantConfig(quant_format=form, **options)
    quantizer = n_bits.MatMulNBitsQuantizer(onnx.load(source), bits=config.bits, algo_config=config)
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))
    return path
