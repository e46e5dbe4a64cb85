"""`python -m benchmarks.images [DIRECTORY]`: segments against human ones, and a large upload in the page.

The directory holds BSDS500 images as NAME.jpg, each with its human segmentations in NAME.mat.
Without it, only the upload is timed, on the bundled photograph.
"""

import sys
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from scipy.io import loadmat
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import eigencut as ec
from benchmarks.limits import UPDATE_LINK
from benchmarks.serving import HOST, ROOT, start_app
from tests.browser.driver import Dashboard, open_browser

SEGMENT_COUNT = 6
COUNT_SEGMENTS = "new Set(document.querySelector('[data-plot=network-0]')?.plot?.segments).size"


def score_labels(labels: np.ndarray, path: Path) -> float:
    """The mean ARI over the human segmentations, with `labels` scaled up to the photograph's size."""
    truths = [item[0, 0][0] for item in loadmat(path.with_suffix(".mat"))["groundTruth"][0]]
    enlarged = Image.fromarray(labels.astype(np.int32)).resize(
        truths[0].shape[::-1], Image.Resampling.NEAREST
    )
    return mean(adjusted_rand_score(truth.ravel(), np.ravel(enlarged)) for truth in truths)


def print_scores(paths: list[Path]) -> None:
    rows = []
    for path in paths:
        graph = ec.load(path)
        segments = ec.cluster(graph, SEGMENT_COUNT).labels.to_numpy()
        by_color = KMeans(SEGMENT_COUNT, random_state=0).fit_predict(graph.points)
        rows.append(
            [score_labels(labels.reshape(graph.image_shape), path) for labels in (segments, by_color)]
        )
        print(f"{path.name:<12} ARI {rows[-1][0]:.2f}, k-means on the colors {rows[-1][1]:.2f}")
    print("Mean         ARI {:.3f}, k-means on the colors {:.3f}".format(*np.mean(rows, axis=0)))


def time_uploads(paths: list[Path]) -> None:
    """From choosing a 12-megapixel file to its segments on screen. The first upload loads the kernels."""
    with TemporaryDirectory() as directory, start_app() as (port, _), open_browser() as browser:
        app = Dashboard(browser, f"http://{HOST}:{port}")
        for path in paths:
            large = Path(directory, path.name)
            pixels = np.asarray(Image.open(path).resize((4000, 3000), Image.Resampling.BICUBIC))
            noise = np.random.default_rng(0).integers(-4, 5, pixels.shape, np.int16)  # as from a sensor
            Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(large, quality=92)
            app.open_link("?graph=karate").page.get_by_role("button", name="Upload", exact=True).click()
            start = time.perf_counter()
            app.page.set_input_files("#files", large)
            app.page.wait_for_function("() => location.hash.includes('graph=')")
            app.page.evaluate(UPDATE_LINK, {"view": "clusters", "k": str(SEGMENT_COUNT)})
            app.page.wait_for_function(f"() => {COUNT_SEGMENTS} == {SEGMENT_COUNT}")
            seconds = time.perf_counter() - start
            print(f"{path.name:<12} {large.stat().st_size / 1e6:.1f} MB in {seconds:.1f} s")


if __name__ == "__main__":
    photographs = sorted(Path(sys.argv[1] if sys.argv[1:] else ROOT / "data/graphs").glob("*.jpg"))
    if sys.argv[1:]:
        print_scores(photographs)
    time_uploads(photographs[:4])
