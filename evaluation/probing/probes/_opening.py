"""From a model's files to an encoder."""

from typing import Any

import torch
import transformers

from evaluation.pretrained import opening
from evaluation.pretrained.files import Source, fetch_weights
from evaluation.pretrained.terms import ModelError
from evaluation.probing.probes._encoder import TransformerEncoder, hidden_states
from evaluation.probing.results import EncoderDetails

# No hidden state passes through these, and many checkpoints leave them out.
_UNUSED = ("pooler.", "decoder.")


def open_encoder(source: Source, dtype: str, device: str) -> TransformerEncoder:
    saved = opening.read_settings(source).get("architectures") or [""]
    if saved[0].endswith("ForCausalLM"):  # known before the download, which may be very large
        raise _one_way(source.name)
    config = opening.open_config(source)
    fetch_weights(source)
    tokenizer = opening.open_tokenizer(source)
    # For T5 and its kin, this class leaves the decoder on disk.
    has_encoder_class = type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    auto = transformers.AutoModelForTextEncoding if has_encoder_class else transformers.AutoModel
    model = opening.open_weights(source, auto, config, dtype, unused=_UNUSED)
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    model = opening.frozen(model, device)
    layers, width = _shape(source.name, model, tokenizer)
    limit = opening.token_limit(model, tokenizer, causal=False)
    described = opening.describe(source, dtype, device, limit)
    details: EncoderDetails = {
        "revision": described["revision"],
        "dtype": described["dtype"],
        "device": described["device"],
        "max_tokens": described["max_tokens"],
        "versions": described["versions"],
        "layers": layers,
    }
    return TransformerEncoder(source.name, model, tokenizer, details, width)


def _shape(name: str, model: Any, tokenizer: Any) -> tuple[int, int]:
    """The number of layers and their width, from a trial that also shows whether the model can be probed."""
    ids = tokenizer("It was so late")["input_ids"][:8]
    # The same first token, with another text after it.
    other_ids = [ids[0]] + [ids[1]] * (len(ids) - 1)
    layers = hidden_states(model, torch.tensor([ids], device=model.device))
    other_layers = hidden_states(model, torch.tensor([other_ids], device=model.device))
    width = layers[0].shape[-1]
    if any(states.shape != (1, len(ids), width) for states in layers):
        raise ModelError(
            f"{name} does not give one vector of one width for each token at each layer; choose another encoder."
        )
    if torch.allclose(layers[-1][0, 0], other_layers[-1][0, 0], rtol=1e-5, atol=1e-6):
        raise _one_way(name)
    return len(layers) - 1, width


def _one_way(name: str) -> ModelError:
    return ModelError(
        f"{name} reads left to right, so its first token knows nothing of the text; "
        "choose an encoder, such as google-bert/bert-base-uncased."
    )
