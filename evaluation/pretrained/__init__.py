"""What scorers and probes share: finding, loading and feeding a pretrained model. Internal to `evaluation`.

Only `terms`, `extra` and `loading` can be imported without torch.
"""
