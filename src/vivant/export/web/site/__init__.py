"""The folder of pages that a static host serves."""
