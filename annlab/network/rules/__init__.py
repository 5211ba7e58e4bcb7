"""The classic learning rules, each for a single layer of neurons.

Every rule changes a weight by rate × signal × input. They differ in the signal:

=============  =============  ====================================================
`Hebb`         unsupervised   the output y
`Oja`          unsupervised   the output y, and the weights decay by rate × y² × w
`Perceptron`   supervised     the error of the yes-or-no answer: -1, 0 or 1
`DeltaRule`    supervised     the error t - y
`AnswerRule`   supervised     for each choice, (1 if it was right) - its probability
`RewardRule`   reinforcement  reward × ((1 if it was chosen) - its probability)
=============  =============  ====================================================

A cycle presents every row once. All the rules subtract the training mean `mean_` from their inputs.
They do not scale them, so standardise inputs whose units differ.
"""

from annlab.network.rules.choosing import AnswerRule, RewardRule
from annlab.network.rules.supervised import DeltaRule, Perceptron
from annlab.network.rules.unsupervised import Hebb, Oja

__all__ = ["AnswerRule", "DeltaRule", "Hebb", "Oja", "Perceptron", "RewardRule"]
