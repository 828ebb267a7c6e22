"""Panels and fields that several screens use."""
