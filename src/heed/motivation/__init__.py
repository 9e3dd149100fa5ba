"""Needs: signals that say what the robot lacks, which the executive weighs like any other."""
