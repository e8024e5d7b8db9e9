"""Downloads real models, and exports each with both of PyTorch's exporters."""

from support import exports

# The repository, the class of `transformers`, and each input's shape.
TEXT = {"input_ids": (1, 8)}
IMAGE = {"pixel_values": (1, 3, 224, 224)}
DECODER = {"decoder_input_ids": (1, 4)}
MODELS = {
    "smollm2": ("HuggingFaceTB/SmolLM2-135M-Instruct", "AutoModelForCausalLM", TEXT),
    "bert": ("google-bert/bert-base-uncased", "AutoModelForMaskedLM", TEXT),
    "gpt2": ("openai-community/gpt2", "AutoModelForCausalLM", TEXT),
    "t5": ("google-t5/t5-small", "AutoModelForSeq2SeqLM", TEXT | DECODER),
    "whisper": (
        "openai/whisper-tiny",
        "AutoModelForSpeechSeq2Seq",
        {"input_features": (1, 80, 3000)} | DECODER,
    ),
    "vit": ("google/vit-base-patch16-224", "AutoModelForImageClassification", IMAGE),
    "resnet": ("microsoft/resnet-50", "AutoModelForImageClassification", IMAGE),
}


def load(name):
    """The module in float32, and inputs for it."""
    import torch
    import transformers

    repository, kind, shapes = MODELS[name]
    model = getattr(transformers, kind).from_pretrained(repository, dtype=torch.float32)
    torch.manual_seed(0)
    inputs = {
        key: torch.randint(5, 1000, shape) if key.endswith("ids") else torch.randn(shape)
        for key, shape in shapes.items()
    }
    return exports.taking_in_order(model, list(inputs)).eval(), inputs


def make(folder, name):
    """Writes NAME.EXPORTER.onnx, and the `state_dict` as NAME.safetensors, unless they exist."""
    from safetensors.torch import save_file

    paths = {exporter: folder / f"{name}.{exporter}.onnx" for exporter in exports.EXPORTERS}
    if all(path.exists() for path in paths.values()):
        return
    folder.mkdir(parents=True, exist_ok=True)
    model, inputs = load(name)
    state = {key: value.contiguous().clone() for key, value in model.state_dict().items()}
    save_file(state, folder / f"{name}.safetensors")
    for exporter, path in paths.items():
        if (name, exporter) == ("smollm2", "script"):
            model.set_attn_implementation("eager")  # That exporter has no grouped attention.
        if not path.exists():
            exports.export(model, inputs, path, exporter)
