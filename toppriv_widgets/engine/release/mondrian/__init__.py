"""Mondrian (LeFevre, DeWitt and Ramakrishnan, "Mondrian Multidimensional K-Anonymity")."""

from .method import Mondrian

__all__ = ["Mondrian"]
