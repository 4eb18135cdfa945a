"""Image features from a pretrained network of the transformers library."""

import inspect
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL.Image import Image

from horotree.errors import InputError

BATCH = 32


class Backbone:
    """A model by its Hugging Face name or from a local folder.

    Only safetensors weights are loaded, and none of the model's own code is run.
    """

    def __init__(self, name: str, device: torch.device) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            import transformers
        except ImportError as error:
            raise InputError('images need the "images" extra: pip install ".[images]"') from error
        try:
            with _quiet(transformers.logging):
                self.processor = transformers.AutoImageProcessor.from_pretrained(
                    name, trust_remote_code=False
                )
                model, loading = transformers.AutoModel.from_pretrained(
                    name,
                    use_safetensors=True,
                    trust_remote_code=False,
                    dtype=torch.float32,
                    output_loading_info=True,
                )
        except (OSError, ValueError, ImportError) as error:
            raise InputError(f"the backbone {name!r} cannot be loaded: {error}") from error
        # transformers fills in missing weights at random. A classifier's checkpoint has no pooler.
        missing = [key for key in loading["missing_keys"] if "num_batches_tracked" not in key]
        if any("pooler" not in key for key in missing):
            raise InputError(f"the backbone {name!r} lacks weights, such as {min(missing)}")
        self.pooled = not missing
        self.model = getattr(model, "vision_model", model).to(device).eval()
        self.device = device
        any_size = "interpolate_pos_encoding"
        takes_flag = any_size in inspect.signature(self.model.forward).parameters
        self.options = {any_size: True} if takes_flag else {}

    def features(self, squares: Iterable[Image]) -> NDArray[np.float32]:
        """The pooled output for each RGB image, at unit length. The images share one size."""
        images, blocks = iter(squares), []
        while batch := list(islice(images, BATCH)):
            inputs = self.processor(
                batch, do_resize=False, do_center_crop=False, return_tensors="pt"
            )
            with torch.inference_mode():
                output = self.model(inputs["pixel_values"].to(self.device), **self.options)
            pooled = getattr(output, "pooler_output", None) if self.pooled else None
            vectors = output.last_hidden_state[:, 0] if pooled is None else pooled
            blocks.append(torch.nn.functional.normalize(vectors.flatten(1).float()).cpu().numpy())
        return np.concatenate(blocks)


@contextmanager
def _quiet(logging: Any) -> Iterator[None]:
    """Hold back the report on unused classifier weights, which is no concern of our users."""
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
