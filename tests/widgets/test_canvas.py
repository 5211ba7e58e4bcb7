import io
import itertools

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image

from annlab.plots import style
from annlab.widgets.canvas import Canvas

X = np.linspace(1, 9, 30)


def lines(ax):
    ax.plot(X, X**2, label="square")
    ax.set(xlabel="x", title="Lines")


def log_with_legend(ax):
    ax.semilogy(X, X**3, label="cube")
    style.legend(ax)


def other_legend(ax):
    ax.semilogy(X, X**3, label="cube", color=style.RED)
    style.legend(ax)


def categories(ax):
    ax.bar(["a", "b"], [1, 2], label="bars")
    ax.legend()


def image(ax):
    ax.imshow(np.outer(X, X))
    ax.set_xticks([0, 10], ["left", 10])


def colour_bar(ax):
    ax.figure.colorbar(ax.scatter(X, X, c=X))


def bare(ax):
    ax.contourf(np.outer(X, X))
    ax.annotate("here", (3, 3), (9, 9), arrowprops={})
    ax.set_axis_off()


SCENES = [lines, log_with_legend, other_legend, categories, image, colour_bar, bare]


def draw(canvas, scene):
    with canvas.frame() as (ax,):
        scene(ax)
    return np.array(canvas.figure.canvas.buffer_rgba(), dtype=int)


def test_no_frame_depends_on_the_one_before():
    fresh = {scene: draw(Canvas(width=3, height=2), scene) for scene in SCENES}
    canvas = Canvas(width=3, height=2)
    for pair in itertools.combinations_with_replacement(SCENES, 2):
        for scene in pair:
            assert (draw(canvas, scene) == fresh[scene]).all(), pair


@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_over_kept_scenery_is_what_matplotlib_draws_in_full(scene):
    canvas = Canvas(width=3, height=2)
    draw(canvas, scene)
    quick = draw(canvas, scene)
    with mpl.rc_context(style.RC):
        canvas.figure.canvas.draw()
    differing = np.abs(quick - canvas.figure.canvas.buffer_rgba()).max(axis=2) > 8
    assert differing.mean() < 0.001  # ticks now lie under the spine, not over it


def test_scenery_is_kept_while_the_limits_stay():
    canvas, full_draws = Canvas(), []
    for slope in (1, 2, 3, 4):
        with canvas.frame() as (ax,):
            if slope == 1:
                ax.figure.canvas.mpl_connect("draw_event", full_draws.append)
            ax.plot([0, slope], label="line")
            ax.set(ylim=(0, 3), title=f"Slope {slope}")
            style.legend(ax)
    assert (len(full_draws), len(ax.lines)) == (2, 1)  # again when the title first changes


def test_the_still_picture_keeps_the_colours():
    canvas = Canvas()
    pixels = draw(canvas, lines)[..., :3]
    still = np.array(Image.open(io.BytesIO(canvas.png())).convert("RGB"))
    assert np.abs(still - pixels).max() < 20
    assert tuple(still[0, 0]) == (255, 255, 255)
