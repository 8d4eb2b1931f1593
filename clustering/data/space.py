"""Scaling and projection, fitted once when data is loaded so that an edit moves no other point."""

from dataclasses import dataclass

import numpy as np

from clustering.core import Floats

_COMFORTABLE = 40  # binary orders of magnitude, either side of 1, that need no rescaling


@dataclass(frozen=True, eq=False)
class Space:
    """Maps the file's units to those that are clustered, and those to 2 or 3 axes to draw."""

    offset: Floats
    scale: Floats
    mean: Floats
    axes: Floats | None  # (d, 2 or 3) principal axes, where there are too many columns to draw
    explained: float  # the share of the variance that is drawn

    @classmethod
    def fit(cls, raw: Floats, standardize: bool, shown: int = 2) -> Space:
        """Unscaled data keeps its units, unless they are extreme: then a power of two applies."""
        d = raw.shape[1]
        offset, scale = np.zeros(d), np.ones(d)
        if len(raw):
            exponents = np.frexp([np.abs(column).max() for column in raw.T])[1]
            if standardize:
                for axis, exponent in enumerate(exponents):
                    column = np.ldexp(raw[:, axis], -exponent)
                    spread = column.std() if np.ptp(column) else 1.0
                    offset[axis], scale[axis] = np.ldexp([column.mean(), spread], exponent)
                scale[scale == 0] = 1.0
            elif abs(exponent := np.frexp(np.abs(raw).max())[1]) > _COMFORTABLE:
                scale[:] = np.ldexp(1.0, exponent)
        if d <= 3 or len(raw) == 0:
            return cls(offset, scale, np.zeros(d), None if d <= 3 else np.eye(d, shown), 1.0)
        centered = (raw - offset) / scale
        mean = centered.mean(axis=0)
        centered -= mean
        variances, vectors = np.linalg.eigh(centered.T @ centered)
        axes = vectors[:, ::-1][:, :shown]
        axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(shown)])
        total = variances.sum()
        return cls(
            offset, scale, mean, axes, float(variances[-shown:].sum() / total) if total else 1.0
        )

    @property
    def plain(self) -> bool:
        """Whether the clustered units are the file's own."""
        return not self.offset.any() and bool((self.scale == 1).all())

    def forward(self, raw: Floats) -> Floats:
        """From the file's units to the clustered ones."""
        return raw if self.plain else (raw - self.offset) / self.scale

    def back(self, points: Floats) -> Floats:
        """From the clustered units to the file's."""
        return points * self.scale + self.offset

    def project(self, points: Floats) -> Floats:
        """From the clustered units to the 2 or 3 axes that are drawn."""
        if points.shape[1] == 1:
            return np.column_stack([points, np.zeros(len(points))])
        return points if self.axes is None else (points - self.mean) @ self.axes

    def lift(self, drawn: Floats) -> Floats:
        """The point, in the clustered units, that lies at a place in the picture."""
        return drawn[:, : len(self.scale)] if self.axes is None else drawn @ self.axes.T + self.mean
