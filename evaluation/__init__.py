"""Metrics, intervals, significance, tables and plots."""
