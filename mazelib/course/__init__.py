"""Assignments, built on nbgrader.

Stored notebooks and settings import the modules of this folder by their paths, so those stay.
"""
