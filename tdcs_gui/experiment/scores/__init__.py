"""Rates, tables and reports of the scores that other systems gave."""
