"""Prigovor from a notebook or a script: DataFrames in and out, over the HTTP API."""

from prigovor.connection import Conflict, Invalid, NotAllowed, NotFound, Refusal
from prigovor.corpus import Corpus, Imported, Site, connect

__all__ = [
    "Conflict",
    "Corpus",
    "Imported",
    "Invalid",
    "NotAllowed",
    "NotFound",
    "Refusal",
    "Site",
    "connect",
]
