# %% [markdown]
# # Water in a soil core
#
# A core is weighed, dried at 105 °C and weighed again. Its *gravimetric water content* is the
# mass of the water divided by that of the dry soil. Write it as a function of two NumPy arrays.

# %%
from annlab.exercises import Exercises

exercises = Exercises("soil.py")


# %%
def water_content(wet, dry):
    """Return grams of water per gram of dry soil."""
    ### BEGIN SOLUTION
    return (wet - dry) / dry
    ### END SOLUTION


exercises.check("water_content", water_content)

# %%
exercises.score()
