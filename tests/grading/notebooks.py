"""Submissions made up for the tests."""

import io
import json
from functools import partial

from annlab.grading.submissions import Student, Submission

IMPORTS = 'import numpy as np\nfrom annlab.exercises import Exercises\nexercises = Exercises("00")'
QUESTION = 'honest_score = "c"\nexercises.check("honest_score", honest_score)'


def rmse(body="return np.sqrt(np.mean((y - p) ** 2))"):
    return f'def rmse(y, p):\n    {body}\n\nexercises.check("rmse", rmse)'


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell, "outputs": [], "metadata": {}} for cell in cells]
    return json.dumps({"cells": code, "nbformat": 4, "nbformat_minor": 4, "metadata": {}}).encode()


def submission(content, name="a", identifier=""):
    return Submission(Student(name, identifier), "work.ipynb", partial(io.BytesIO, content))
