"""Tiny networks of the published architectures, for PyTorch's two exporters."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class ResNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 4, 3, 2, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(4)
        self.layer1 = nn.Sequential(
            nn.Conv2d(4, 6, 3, 2, 1), nn.BatchNorm2d(6), nn.ReLU(), nn.Conv2d(6, 6, 3, 1, 1)
        )
        self.downsample = nn.Conv2d(4, 6, 1, 2)
        self.fc = nn.Linear(6, 3)
        for norm in (self.bn1, self.layer1[1]):
            norm.running_mean.normal_(0, 0.2)
            norm.running_var.uniform_(0.5, 2)

    def forward(self, x: Tensor) -> Tensor:
        x = functional.max_pool2d(self.bn1(self.conv1(x)).relu(), 3, 2, 1)
        x = (self.layer1(x) + self.downsample(x)).relu()
        return self.fc(functional.adaptive_avg_pool2d(x, 1).flatten(1))


class Bert(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(11, 8)
        self.positions = nn.Embedding(9, 8)
        self.query, self.key, self.value = (nn.Linear(8, 8) for _ in range(3))
        self.up = nn.Linear(8, 12)
        self.down = nn.Linear(12, 8)
        self.norm = nn.LayerNorm(8)
        nn.init.normal_(self.norm.weight)
        nn.init.normal_(self.norm.bias)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        batch, length = ids.shape
        x = self.words(ids) + self.positions(torch.arange(length))
        q, k, v = (
            part(x).view(batch, length, 2, 4).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        mixed = functional.scaled_dot_product_attention(q, k, v, mask[:, None, None] > 0)
        x = self.norm(x + mixed.transpose(1, 2).reshape(batch, length, 8))
        return x + self.down(functional.gelu(self.up(x)))


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(3, 4, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(8, 3, batch_first=True)

    def forward(self, x: Tensor) -> Tensor:
        return self.gru(self.lstm(x)[0])[0]
