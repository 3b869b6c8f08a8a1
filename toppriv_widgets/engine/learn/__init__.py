"""Folds, classifiers and the evaluator that scores column subsets with them."""
