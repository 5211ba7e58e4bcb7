"""The exercises of soil_lesson.py."""

from annlab.exercises import Function

EXERCISES = [
    Function(
        name="water_content",
        reference=lambda wet, dry: wet / dry - 1,
        inputs=lambda rng, size: (rng.uniform(110, 150, size), rng.uniform(80, 100, size)),
        mistakes={"You divided by the wet mass.": lambda wet, dry: 1 - dry / wet},
        hints=["The mass of the water is what drying took away."],
    )
]
