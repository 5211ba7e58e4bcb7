import numpy as np
import pytest

from annlab.evaluate import sensitivity, uncertainty


@pytest.mark.parametrize("units", [6, 10, 20])
def test_olden_sees_the_trends_and_garson_the_rest(chapter, units):
    for seed in range(0, 10, 3):
        network = chapter.tanh_network(units, seed).fit(chapter.ponds[:400], chapter.growth[:400])
        olden, garson = sensitivity.olden(network), sensitivity.garson(network)
        assert olden["grazers"] < 0 < olden["phosphorus"]
        assert olden[["temperature", "light"]].abs().max() < olden["phosphorus"] / 2
        assert garson[["temperature", "light"]].min() > 0.12 > garson["moon"] > 0.01
    assert chapter.weights.readouts(units=units)["RMSE on new ponds"] < 0.42


def test_slopes_show_the_hump_and_the_interaction(chapter):
    shown = chapter.response_curves.readouts(name="temperature")
    assert abs(shown["Mean slope"]) < 0.3 < 2 < shown["Root mean square"]
    slope, light = chapter.slopes["phosphorus"], chapter.ponds["light"]
    assert slope[light < -0.8].mean() < 0.6 < 2 < slope[light > 0.8].mean()
    assert chapter.response_curves.readouts(name="moon")["Root mean square"] < 0.25


def test_light_acts_only_through_its_interaction(chapter):
    light = sensitivity.sobol_indices(chapter.pond_network, chapter.ponds).loc["light"]
    assert light.tolist() == pytest.approx([0, 0.12], abs=0.03)


def test_the_truth_is_the_closed_form(chapter):
    deviations = np.sqrt([0.75 + 0.25, 1 / 3, 2.5**2 * 4 / 45, 0.25, 0])
    assert chapter.truth.tolist() == pytest.approx(deviations / deviations.sum(), abs=0.015)


def test_the_methods_against_the_truth(chapter):
    shown = {
        method: chapter.against_truth.readouts(method=method) for method in sensitivity.METHODS
    }
    distance = {method: facts["Mean distance from the truth"] for method, facts in shown.items()}
    assert max(distance["Permutation"], distance["Sobol"]) < 0.035
    assert max(distance, key=distance.get) == "Olden"
    for method in ("Derivatives", "Perturbation"):
        shares = sensitivity.importance_shares(chapter.pond_network, chapter.ponds, None, method)
        assert shares.idxmax() == "temperature"
    few, fewest = (chapter.against_truth.readouts(rows=rows) for rows in (100, 40))
    assert few["Spread between starts"] > 3 * shown["Permutation"]["Spread between starts"]
    assert fewest["Mean distance from the truth"] > 0.1


def test_what_the_fish_ensemble_relies_on(chapter):
    importance = chapter.reliance["importance"]
    assert set(importance.nlargest(2).index) == {"MLOGP", "SM1_Dz(Z)"}
    assert importance["NdssC"] < 0.03


def test_only_the_conformal_interval_keeps_its_promise(chapter):
    observed = chapter.test["LC50"]
    assert uncertainty.covered(observed, chapter.conformal).mean() == pytest.approx(0.9, abs=0.05)
    assert uncertainty.covered(observed, chapter.from_spread).mean() < 0.65
    assert chapter.margin == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("longest", [90, 120, 160])
def test_coverage_holds_within_the_range_and_collapses_beyond(chapter, longest):
    for kind in ("conformal", "conformal, scaled", "ensemble spread"):
        shown = chapter.extrapolation.readouts(longest=longest, kind=kind)
        within = shown["Covered within the range (%)"]
        assert within < 50 if kind == "ensemble spread" else within == pytest.approx(90, abs=4)
        hits, count = map(int, shown["Longer animals covered"].split(" of "))
        assert hits <= 0.75 * count or count < 5


def test_the_scaled_interval_spreads_its_misses(chapter):
    animals, gaps = chapter.unseen, {}
    for kind in ("conformal", "conformal, scaled"):
        bounds = chapter.interval(160, animals["length"], kind)
        hit, large = uncertainty.covered(animals["whole_weight"], bounds), animals["length"] > 105
        gaps[kind] = abs(hit[large].mean() - hit[~large].mean())
        if kind == "conformal":
            assert bounds["lower"].min() < 0
            assert large[~hit].mean() > 0.85
    assert gaps["conformal, scaled"] < gaps["conformal"]


def test_ordinary_values_can_make_a_remote_chemical(chapter):
    usual, greasy = chapter.what_if.readouts(), chapter.what_if.readouts(mlogp=5)
    assert usual["Domain"] == greasy["Domain"] == chapter.what_if.readouts(gats=2.6)["Domain"]
    assert greasy["Predicted LC50"] > usual["Predicted LC50"] + 0.5
    assert chapter.what_if.readouts(mlogp=5, gats=2.8)["Remoteness"] > 1.1
    assert chapter.train["MLOGP"].max() > 5.5 and chapter.train["GATS1i"].max() > 2.9


def test_the_saved_model_predicts_alike_and_flags_the_absurdity(chapter):
    answers = chapter.reloaded.predict(chapter.queries)
    assert answers.equals(chapter.study.predict(chapter.queries))
    assert answers["in_domain"].tolist() == [True, True, False]


def test_drift_shows_in_the_batch_but_not_in_its_rows(chapter):
    shown = chapter.drifting.readouts()
    assert shown["Alarm"] == "MLOGP"
    assert shown["Rows inside the domain (%)"] > 80
    assert 0.5 < shown["Shift in LC50"] < 0.68
    assert chapter.drifting.readouts(rows=10)["Alarm"] == "none"
    assert chapter.drifting.readouts(shift=0)["Alarm"] == "none"


def test_shuffling_a_correlated_input_measures_chimeras(chapter):
    rise = chapter.shuffled.loc["whole_weight", "importance"]
    assert 2.5 < (chapter.error + rise) / chapter.error < 4
    assert chapter.without["whole_weight"] < 0.15
    assert chapter.impossible.mean() > 0.15 and chapter.outside.mean() > 0.3
    assert chapter.lowest < 0
