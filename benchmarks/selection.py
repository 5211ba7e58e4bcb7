"""Forward selection around a network, against scikit-learn's selector around its MLP.

Both sides use two cores and the same folds, layers, batches and epochs.
"""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale
from timing import best_times

from annlab import NetworkClassifier, NetworkRegressor, load_dataset
from annlab.prepare.selection import ForwardSelection


def compare(name, X, y, k, classify, epochs):
    folds = KFold(3, shuffle=True, random_state=0)
    shared = {"batch_size": 32, "random_state": 0}
    network = (NetworkClassifier if classify else NetworkRegressor)(
        (16,), epochs=epochs, learning_rate=0.003, early_stopping=False, **shared
    )
    mlp = (MLPClassifier if classify else MLPRegressor)(
        hidden_layer_sizes=(16,),
        max_iter=epochs,
        n_iter_no_change=epochs,
        learning_rate_init=0.003,
        **shared,
    )
    measure = "accuracy" if classify else "r2"
    ours = ForwardSelection(network, k, splitter=folds, measure=measure)
    peer = SequentialFeatureSelector(
        mlp, n_features_to_select=k, cv=folds, scoring=measure, n_jobs=2
    )
    seconds = best_times(
        {"annlab": lambda: ours.fit(X, y), "peer": lambda: peer.fit(X, y)}, repeats=2
    )
    agreed = (ours.support_ & peer.support_).sum()
    print(
        f"| {name} | {len(ours.trials_)} | {seconds['annlab']:.3f} | {seconds['peer']:.2f} "
        f"| {seconds['peer'] / seconds['annlab']:.0f}x | {agreed} of {k} |"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the epochs are fixed on purpose
    print("| job | subsets | annlab (s) | scikit-learn (s) | ratio | same features |")
    print("| --- | --- | --- | --- | --- | --- |")
    fish = load_dataset("qsar_fish_toxicity")
    compare("fish, 908 x 6, 100 epochs", scale(fish.iloc[:, :6]), scale(fish.LC50), 3, False, 100)
    cells = load_dataset("cell_segmentation")
    inputs, verdict = scale(cells.filter(like="ch_4")), (cells["class"] == "WS").to_numpy()
    compare("cells, 2019 x 13, 30 epochs", inputs, verdict, 2, True, 30)
