"""Print made-up numbers, and what other libraries compute from them, for reference.rs.

pip install dtw-python scikit-learn
python3 generate.py > numbers.toml
"""

import json
from importlib.metadata import version

import numpy as np
from dtw import dtw  # type: ignore[import-untyped]
from numpy.typing import NDArray
from sklearn.decomposition import KernelPCA  # type: ignore[import-untyped]
from sklearn.svm import OneClassSVM  # type: ignore[import-untyped]

Array = NDArray[np.float64]
RNG = np.random.default_rng(2013)


def made_up(*shape: int, spread: float = 1.0) -> Array:
    return np.round(spread * RNG.standard_normal(shape), 2)


def table(header: str, **values: float | Array) -> None:
    print(f"\n{header}")
    for name, value in values.items():
        print(f"{name} = {json.dumps(np.round(value, 12).tolist())}")


def warping(length_a: int, length_b: int) -> None:
    a, b = made_up(length_a), made_up(length_b)
    alignment = dtw(a, b, dist_method="cityblock", step_pattern="symmetric1")
    table("[[warping]]", a=a, b=b, distance=alignment.distance)


def kernel_pca(points: Array, probes: Array, gamma: float, variance: float) -> None:
    pca = KernelPCA(kernel="rbf", gamma=gamma).fit(points)
    shares = np.cumsum(pca.eigenvalues_) / np.sum(pca.eigenvalues_)
    kept = int(np.searchsorted(shares, variance)) + 1
    projected = pca.transform(probes)[:, :kept]
    table("[[kernel_pca]]", gamma=gamma, variance=variance, projected=projected)


def svm(points: Array, probes: Array, nu: float, gamma: float) -> None:
    model = OneClassSVM(nu=nu, gamma=gamma).fit(points)
    decisions = model.decision_function(probes)
    table("[[svm]]", nu=nu, gamma=gamma, offset=model.offset_[0], decisions=decisions)


def main() -> None:
    libraries = (f"{name} {version(name)}" for name in ("dtw-python", "scikit-learn"))
    print(f"# Written by generate.py with {' and '.join(libraries)}.")
    points, probes = made_up(40, 4, spread=4), made_up(6, 4, spread=6)
    table("[data]", points=points, probes=probes)
    for lengths in (1, 5), (12, 12), (23, 9):
        warping(*lengths)
    for gamma, variance in (0.004, 0.95), (0.05, 0.6):
        kernel_pca(points, probes, gamma, variance)
    for nu, gamma in (0.06, 0.004), (0.3, 0.05):
        svm(points, probes, nu, gamma)


if __name__ == "__main__":
    main()
