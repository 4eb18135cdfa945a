"""The convolutional auto-encoder of the HGCAE paper's section D.3."""

from torch import Tensor, nn

from horotree.vision.batches import ImageModel, quickly
from horotree.vision.networks import deconvolutions, vgg_trunk


class ConvolutionalAutoEncoder(ImageModel):
    """VGG-16 down to `dim` numbers and five deconvolutions back, under the squared error."""

    def __init__(self, images: Tensor, width: int, size: int, dim: int, batch_size: int) -> None:
        super().__init__(images, size, batch_size)
        channels, side = images.shape[1], size // 32
        flat = 8 * width * side**2
        self.encoder = nn.Sequential(
            vgg_trunk(16, channels, width), nn.Flatten(), nn.Linear(flat, dim)
        )
        self.decoder = nn.Sequential(
            nn.Linear(dim, flat),
            nn.Unflatten(1, (8 * width, side, side)),
            deconvolutions(channels, width),
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.encoder(x)

    def loss(self, batch: Tensor) -> Tensor:
        x = self.inputs(batch)
        return nn.functional.mse_loss(quickly(lambda x: self.decoder(self(x)), x), x)
