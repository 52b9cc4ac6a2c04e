from contextlib import ExitStack

import pytest

from tests.evaluation.models.tiny import save_tiny_causal


@pytest.fixture
def llama(tmp_path):
    return save_tiny_causal(tmp_path / "llama")


@pytest.fixture
def on_embedding():
    """Have a function called with the token ids of every forward pass from now on."""
    import torch

    def watch(function):
        def hook(module, inputs):
            if isinstance(module, torch.nn.Embedding):
                function(inputs[0])

        hooks.enter_context(torch.nn.modules.module.register_module_forward_pre_hook(hook))

    with ExitStack() as hooks:
        yield watch


@pytest.fixture(autouse=True)
def one_thread(request):
    """Tiny models gain nothing from threads, which spin while waiting for each other on a busy machine."""
    if not request.node.get_closest_marker("heavy"):
        yield
        return
    import torch

    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(usual)
