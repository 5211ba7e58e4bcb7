import numpy as np
from matplotlib.figure import Figure

from annlab import plots
from annlab.network.som import SelfOrganisingMap


def test_a_net_joins_only_neighbours_on_the_grid():
    ax = Figure().subplots()
    plots.extraction.map_net(ax, np.dstack(np.meshgrid(range(4), range(3))).astype(float))
    steps = np.linalg.norm(np.diff(ax.lines[0].get_xydata(), axis=0), axis=1)
    assert steps[~np.isnan(steps)].tolist() == [1] * (3 * 3 + 4 * 2)


def test_each_unit_is_marked_with_its_commonest_class():
    ax, rows = Figure().subplots(), [[0], [0], [0], [9]]
    som = SelfOrganisingMap((1, 2), random_state=0).fit(rows)
    plots.extraction.u_matrix(ax, som, rows, ["$a$", "$a$", "b", "b"])
    low = som.transform([[0]])[0, 1]
    marks = {line.get_label(): line.get_xdata().tolist() for line in ax.lines}
    assert marks == {r"\$a\$": [low], "b": [1 - low]}
