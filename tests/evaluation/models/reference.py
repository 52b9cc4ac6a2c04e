"""Scores by their definition, from transformers alone."""


def plain_likelihoods(folder, pairs, *, add_special_tokens=True):
    """For each context and its choices, one whole eager pass a choice: the sums and the token counts."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager", dtype=torch.float32)
    answers = []
    for context, choices in pairs:
        start = tokenizer.encode(context, add_special_tokens=add_special_tokens)
        sums = []
        counts = []
        for choice in choices:
            ending = tokenizer.encode(context + choice, add_special_tokens=add_special_tokens)[len(start) :]
            with torch.no_grad():
                logits = model(torch.tensor([start + ending[:-1]]), use_cache=False).logits[0]
            table = logits.double().log_softmax(-1)
            sums.append(
                sum(table[len(start) - 1 + index, token].item() for index, token in enumerate(ending))
            )
            counts.append(len(ending))
        answers.append((sums, tuple(counts)))
    return answers


def plain_classes(folder, pairs):
    """Each pair's log-probabilities, from a pass of its own."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder, attn_implementation="eager")
    with torch.no_grad():
        return [
            model(**tokenizer(*pair, return_tensors="pt")).logits[0].log_softmax(-1).tolist()
            for pair in pairs
        ]
