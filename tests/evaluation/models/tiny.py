"""Tiny random models, saved with a tokenizer, that need no download."""

_CORPUS = [
    "Frase 1: Il cane dorme.\nFrase 2: La parola nelle due frasi precedenti ha lo stesso significato\n\n",
    "un significato differente",
    "The dog sleeps in the garden.\n\nThe cat is awake and the answer is yes, no or maybe. ",
    "Pes spí v záhrade.",
]
CHAT_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}[{{ message.role }}] {{ message.content }}\n{% endfor %}"
    "{% if add_generation_prompt %}[reply]\n{% endif %}"
)
WINDOW = 8


def save_tiny_causal(folder, family="llama", *, max_tokens=4096, seed=0, bos=True, chat=False, **config):
    """Save a causal model of a `model_type`, and return the name to load it by.

    Its tokenizer takes any text, at close to one token a byte.
    """
    from transformers import AutoModelForCausalLM

    tokenizer = _tokenizer("<s> $A" if bos else "$A")
    tokenizer.chat_template = CHAT_TEMPLATE if chat else None
    return _save(
        folder, AutoModelForCausalLM, tokenizer, family, seed, max_position_embeddings=max_tokens, **config
    )


def save_tiny_classifier(
    folder,
    family="bert",
    *,
    classes=("contradiction", "entailment", "neutral"),
    max_tokens=512,
    seed=0,
    **config,
):
    """Save a sequence classifier of a `model_type`, and return the name to load it by."""
    from transformers import AutoModelForSequenceClassification

    config |= {"id2label": dict(enumerate(classes)), "max_position_embeddings": max_tokens}
    return _save(
        folder, AutoModelForSequenceClassification, _tokenizer("<s> $A </s>"), family, seed, **config
    )


def save_tiny_encoder(
    folder, family="bert", *, head="AutoModelForMaskedLM", max_tokens=512, seed=0, **config
):
    """Save a model of a `model_type` under an Auto class's head, and return the name to load it by."""
    import transformers

    config["max_position_embeddings"] = max_tokens
    return _save(folder, getattr(transformers, head), _tokenizer("<s> $A </s>"), family, seed, **config)


def _save(folder, auto_class, tokenizer, family, seed, **overrides):
    import torch
    from transformers import AutoConfig, logging

    logging.disable_progress_bar()
    settings = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        # At the usual 0.02 a model hardly heeds its context, and a wrong mask would go unnoticed.
        "initializer_range": 0.3,
        "pad_token_id": tokenizer.pad_token_id,
        "bos_token_id": tokenizer.bos_token_id,
        "eos_token_id": tokenizer.eos_token_id,
    }
    usual = AutoConfig.for_model(family)
    optional = {"num_key_value_heads": 2, "head_dim": 8, "sliding_window": WINDOW}
    settings |= {name: value for name, value in optional.items() if name in usual.to_dict()}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        auto_class.from_config(AutoConfig.for_model(family, **settings | overrides)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _tokenizer(single):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
    from transformers import PreTrainedTokenizerFast

    special = ["<pad>", "<s>", "</s>"]
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=special,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(_CORPUS, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=single, pair="<s> $A </s> $B:1 </s>:1", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", bos_token="<s>", eos_token="</s>"
    )
