"""From a model's files to the scorer of its kind."""

import json
from typing import Any

import huggingface_hub
import torch
import transformers
from transformers.models.auto.configuration_auto import CONFIG_MAPPING_NAMES
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from evaluation.scorers._causal import CausalScorer
from evaluation.scorers._classifier import ClassifierScorer
from evaluation.scorers._devices import is_out_of_memory, reuse_freed_memory
from evaluation.scorers._files import Source, fetch_weights
from evaluation.scorers._interface import Kind, Scorer, ScorerError

_LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_LIMITS = ("n_positions", "max_position_embeddings", "n_ctx", "max_seq_len")
_ASSUMED_LIMIT = 2048  # as lm-evaluation-harness assumes


def silence_libraries() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.logging.set_verbosity_error()


def open_scorer(source: Source, *, dtype: str, device: str) -> Scorer:
    try:
        return _open(source, dtype, device)
    except ScorerError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            message = (
                f"{source.name} ran out of memory on {device} while loading; use a smaller model or dtype."
            )
        else:
            # Damaged files fail in as many ways as there are parsers, and the library's words say which.
            reason = str(error).strip().partition("\n")[0].rstrip(".:") or type(error).__name__
            message = f"{source.name} could not be loaded: {reason}."
    # Raised out here, as the traceback would keep the half-loaded model alive.
    raise ScorerError(message)


def _open(source: Source, dtype: str, device: str) -> Scorer:
    kind = _kind(source)
    config = transformers.AutoConfig.from_pretrained(source.folder, **_LOCAL)
    fetch_weights(source)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.folder, **_LOCAL)
    if not tokenizer("a b", add_special_tokens=False)["input_ids"] or len(tokenizer) <= len(
        tokenizer.all_special_ids
    ):
        raise ScorerError(f"{source.name} has no tokenizer; save the model's tokenizer beside its weights.")
    model = _model(source, kind, config, dtype).to(device).eval().requires_grad_(False)
    if device == "cpu":
        reuse_freed_memory()
    details = {
        "revision": source.revision,
        "dtype": dtype,
        "device": device,
        "max_tokens": _max_tokens(kind, model, tokenizer),
        "versions": {"torch": str(torch.__version__), "transformers": transformers.__version__},
    }
    if kind == "causal":
        return CausalScorer(source.name, model, tokenizer, details)
    return ClassifierScorer(source.name, model, tokenizer, details)


def _kind(source: Source) -> Kind:
    config = json.loads((source.folder / "config.json").read_bytes())
    family = config.get("model_type")
    if family not in CONFIG_MAPPING_NAMES:
        if "auto_map" in config:
            raise ScorerError(
                f"{source.name} needs its own code, which Tercet never runs; choose another model."
            )
        raise ScorerError(
            f'{source.name} is of the type "{family}", which transformers {transformers.__version__} does not know; '
            "upgrade transformers or choose another model."
        )
    # The Auto classes would give BERT or BART a causal head, so go by the head that was saved.
    saved = (config.get("architectures") or ["model with no declared architecture"])[0]
    if saved.endswith("ForSequenceClassification"):
        return "classifier"
    causal = saved.endswith("ForCausalLM") or saved == MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(family)
    if causal and not config.get("is_encoder_decoder"):
        return "causal"
    raise ScorerError(
        f"{source.name} is a {saved}, which cannot be scored; choose a causal language model or an NLI classifier."
    )


def _model(source: Source, kind: Kind, config: Any, dtype: str) -> Any:
    classes: Any = (
        transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        if kind == "causal"
        else transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING
    )
    auto: Any = (
        transformers.AutoModelForCausalLM
        if kind == "causal"
        else transformers.AutoModelForSequenceClassification
    )
    # Always named, as a config may ask for a kernel from the hub. PyTorch's own kernel has no soft cap.
    capped = getattr(config.get_text_config(), "attn_logit_softcapping", None)
    attention = "sdpa" if classes[type(config)]._supports_sdpa and not capped else "eager"
    model, report = auto.from_pretrained(
        source.folder,
        dtype=getattr(torch, dtype),
        attn_implementation=attention,
        use_safetensors=True,
        output_loading_info=True,
        **_LOCAL,
    )
    if report["missing_keys"]:
        raise ScorerError(
            f"{source.name} has no weights for {min(report['missing_keys'])}, so its scores would be random; "
            "choose a fully trained model."
        )
    return model


def _max_tokens(kind: Kind, model: Any, tokenizer: Any) -> int:
    config = model.config.get_text_config()
    positions = next((limit for name in _LIMITS if (limit := getattr(config, name, None) or 0) > 0), 0)
    # RoBERTa's positions start after its padding index.
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if positions and (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1
    # A tokenizer with no limit gives 1e30.
    declared = int(tokenizer.model_max_length) if tokenizer.model_max_length < 1e9 else 0
    if kind == "classifier" and positions and declared:
        return min(positions, declared)
    return positions or declared or _ASSUMED_LIMIT
