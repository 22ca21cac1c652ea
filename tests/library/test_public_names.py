import pytest

import robustlib as rl
from robustlib import images

PUBLIC = {name: getattr(module, name) for module in (rl, images) for name in module.__all__}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example(name):
    assert ">>>" in PUBLIC[name].__doc__
