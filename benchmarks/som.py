"""The self-organising map against MiniSom: the same grid, passes through the rows and radii.

MiniSom's radius ends at a third of its start, which is 1 by default; annlab is told the same.
"""

from minisom import MiniSom
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits
from timing import best_times

from annlab import load_dataset
from annlab.network.som import SelfOrganisingMap

EPOCHS = 20


def compare(name, X, side, radius):
    ours = SelfOrganisingMap((side, side), EPOCHS, radius, radius / 3, scale=False, random_state=0)
    online, batch = (MiniSom(side, side, X.shape[1], radius, random_seed=0) for _ in range(2))
    online.pca_weights_init(X)
    batch.pca_weights_init(X)
    own = best_times({"annlab": lambda: ours.fit(X)})["annlab"]
    jobs = {
        "online": lambda: online.train(X, EPOCHS * len(X), random_order=True),
        "batch": lambda: batch.train_batch_offline(X, EPOCHS),
    }
    seconds = best_times(jobs, repeats=1)
    errors = f"{ours.quantisation_error(X):.3f} | {ours.topographic_error(X):.3f}"
    print(f"| {name}, {side} x {side}, radius {radius} | annlab | {own:.3f} | | {errors} |")
    for kind, peer in ("online", online), ("batch", batch):
        errors = f"{peer.quantization_error(X):.3f} | {peer.topographic_error(X):.3f}"
        print(f"| | MiniSom {kind} | {seconds[kind]:.2f} | {seconds[kind] / own:.0f}x | {errors} |")


if __name__ == "__main__":
    print("| job | map | seconds | ratio | quantisation error | topographic error |")
    print("| --- | --- | --- | --- | --- | --- |")
    fish = scale(load_dataset("qsar_fish_toxicity").iloc[:, :6])
    landsat = scale(load_dataset("landsat_soil").filter(regex="^p"))
    with threadpool_limits(1):
        for start in 1, 3:
            compare("fish, 908 x 6", fish, 8, start)
            compare("Landsat, 6435 x 36", landsat, 15, start)
