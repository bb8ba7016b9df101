"""Readers of video files and animated images."""
