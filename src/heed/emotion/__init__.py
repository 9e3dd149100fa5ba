"""Emotions: signals that appraise how things go, which the executive weighs like any other."""
