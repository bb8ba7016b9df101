"""Painters: what turns a Picture into pixels, or into another language of pictures."""
