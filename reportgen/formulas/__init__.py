"""The one small language of `formula`, `filter` and `derive`. It is interpreted, never run as Python."""
