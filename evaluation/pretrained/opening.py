"""From a model's files to its configuration, tokenizer and weights, running none of its own code."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import huggingface_hub
import torch
import transformers
from transformers.models.auto.configuration_auto import CONFIG_MAPPING_NAMES

from evaluation.pretrained.devices import is_out_of_memory, reuse_freed_memory
from evaluation.pretrained.files import Source
from evaluation.pretrained.terms import ModelDetails, ModelError

_Model = TypeVar("_Model")

_LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_LIMITS = ("n_positions", "max_position_embeddings", "n_ctx", "max_seq_len")
_ASSUMED_LIMIT = 2048  # as lm-evaluation-harness assumes


def silence_libraries() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.logging.set_verbosity_error()


def explained(open_model: Callable[[], _Model], name: str, device: str) -> _Model:
    """The opened model, or one sentence on why there is none."""
    try:
        return open_model()
    except ModelError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            message = f"{name} ran out of memory on {device} while loading; use a smaller model or dtype."
        else:
            # Damaged files fail in as many ways as there are parsers, and the library's words say which.
            first_line = str(error).strip().partition("\n")[0]
            reason = first_line.rstrip(".:") or type(error).__name__
            message = f"{name} could not be loaded: {reason}."
    # Raised out here, as the traceback would keep the half-loaded model alive.
    raise ModelError(message)


def read_settings(source: Source) -> dict[str, Any]:
    """config.json as it was saved, if transformers knows the model's type."""
    settings = json.loads((source.folder / "config.json").read_bytes())
    family = settings.get("model_type")
    if family in CONFIG_MAPPING_NAMES:
        return settings
    if "auto_map" in settings:
        raise ModelError(f"{source.name} needs its own code, which Tercet never runs; choose another model.")
    raise ModelError(
        f'{source.name} is of the type "{family}", which transformers {transformers.__version__} does not know; '
        "upgrade transformers or choose another model."
    )


def open_config(source: Source) -> Any:
    return transformers.AutoConfig.from_pretrained(source.folder, **_LOCAL)


def open_tokenizer(source: Source) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.folder, **_LOCAL)
    gives_tokens = tokenizer("a b", add_special_tokens=False)["input_ids"]
    has_vocabulary = len(tokenizer) > len(tokenizer.all_special_ids)
    if not (gives_tokens and has_vocabulary):
        raise ModelError(f"{source.name} has no tokenizer; save the model's tokenizer beside its weights.")
    return tokenizer


def open_weights(source: Source, auto: Any, config: Any, dtype: str, *, unused: tuple[str, ...] = ()) -> Any:
    """The model of an Auto class. Only weights whose names start with one of `unused` may be missing."""
    # Always named, as a config may ask for a kernel from the hub. PyTorch's own kernel has no soft cap.
    capped = getattr(config.get_text_config(), "attn_logit_softcapping", None)
    mapped = auto._model_mapping[type(config)]
    classes = mapped if isinstance(mapped, tuple) else (mapped,)  # Funnel has two
    attention = "sdpa" if all(each._supports_sdpa for each in classes) and not capped else "eager"
    model, report = auto.from_pretrained(
        source.folder,
        dtype=getattr(torch, dtype),
        attn_implementation=attention,
        use_safetensors=True,
        output_loading_info=True,
        **_LOCAL,
    )
    missing = [key for key in report["missing_keys"] if not key.startswith(unused)]
    if missing:
        raise ModelError(
            f"{source.name} has no weights for {min(missing)}, so its scores would be random; "
            "choose a fully trained model."
        )
    return model


def frozen(model: Any, device: str) -> Any:
    if device == "cpu":
        reuse_freed_memory()
    return model.to(device).eval().requires_grad_(False)


def describe(source: Source, dtype: str, device: str, max_tokens: int) -> ModelDetails:
    return {
        "revision": source.revision,
        "dtype": dtype,
        "device": device,
        "max_tokens": max_tokens,
        "versions": {"torch": str(torch.__version__), "transformers": transformers.__version__},
    }


def token_limit(model: Any, tokenizer: Any, *, causal: bool) -> int:
    positions = _usable_positions(model)
    # A tokenizer with no limit gives 1e30.
    declared = int(tokenizer.model_max_length) if tokenizer.model_max_length < 1e9 else 0
    if not causal and positions and declared:
        return min(positions, declared)
    return positions or declared or _ASSUMED_LIMIT


def _usable_positions(model: Any) -> int:
    """0 if the configuration does not say."""
    config = model.config.get_text_config()
    limits = (getattr(config, name, None) or 0 for name in _LIMITS)
    positions = next((limit for limit in limits if limit > 0), 0)
    # RoBERTa's positions start after its padding index.
    embeddings = getattr(model.base_model, "embeddings", None)
    table = getattr(embeddings, "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    if positions and padding is not None:
        positions -= padding + 1
    return positions
