"""Scaling of features."""

from dataclasses import replace
from typing import Literal

import numpy as np

from facelab.arrays import Array
from facelab.estimator import Shape
from facelab.features.base import LearnedFeatures
from facelab.features.linear import centred, column_blocks, column_means
from facelab.registry import param, register


@register("scale")
class Scale(LearnedFeatures):
    """Scale each feature by training statistics, or each sample to unit length."""

    supervised = False
    keeps_picture = True

    to: Literal["standard", "minmax", "unit"] = param("standard", "Mean 0 and std 1; 0 to 1; or length 1.")

    def plan(self, data: Shape) -> Shape:
        return replace(
            data, item=(data.size,), signed={"standard": True, "minmax": False}.get(self.to, data.signed)
        )

    def learn(self, X: Array, labels: Array) -> None:
        self.offset_ = column_means(X) if self.to == "standard" else X.min(axis=0) * (self.to == "minmax")
        measure = np.std if self.to == "standard" else np.ptp
        spread = np.hstack([measure(X[:, block].astype(float), axis=0) for block in column_blocks(*X.shape)])
        self.spread_ = np.where(spread > 1e-12 * np.abs(self.offset_), spread, 1)

    def project(self, X: Array) -> Array:
        scaled = centred(X, self.offset_)
        scaled /= (
            np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1e-30)
            if self.to == "unit"
            else self.spread_
        )
        return scaled.clip(0, 1, out=scaled) if self.to == "minmax" else scaled
