"""From a model's files to the scorer of its kind."""

import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from evaluation.pretrained import opening
from evaluation.pretrained.files import Source, fetch_weights
from evaluation.scorers._causal import CausalScorer
from evaluation.scorers._classifier import ClassifierScorer
from evaluation.scorers._interface import Kind, Scorer, ScorerError


def open_scorer(source: Source, dtype: str, device: str) -> Scorer:
    causal = _kind(source) == "causal"
    config = opening.open_config(source)
    fetch_weights(source)
    tokenizer = opening.open_tokenizer(source)
    auto = transformers.AutoModelForCausalLM if causal else transformers.AutoModelForSequenceClassification
    model = opening.frozen(opening.open_weights(source, auto, config, dtype), device)
    max_tokens = opening.token_limit(model, tokenizer, causal=causal)
    details = opening.describe(source, dtype, device, max_tokens)
    if causal:
        return CausalScorer(source.name, model, tokenizer, details)
    return ClassifierScorer(source.name, model, tokenizer, details)


def _kind(source: Source) -> Kind:
    settings = opening.read_settings(source)
    # The Auto classes would give BERT or BART a causal head, so go by the head that was saved.
    architectures = settings.get("architectures")
    saved = architectures[0] if architectures else "model with no declared architecture"
    if saved.endswith("ForSequenceClassification"):
        return "classifier"
    usual = MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(settings["model_type"])
    if (saved.endswith("ForCausalLM") or saved == usual) and not settings.get("is_encoder_decoder"):
        return "causal"
    raise ScorerError(
        f"{source.name} is a {saved}, which cannot be scored; choose a causal language model or an NLI classifier."
    )
