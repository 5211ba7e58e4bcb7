"""Grading a class: from a folder or a download to marks, feedback and a filled-in gradebook.

submissions  finds each student's files          classroom  hands them to the workers
worker       marks one notebook at a time        steps      picks the statements to run
supervisor   limits the student's process        student    is that process
reports      writes the results                  gradebook  fills in Canvas or Moodle
"""
