"""The HTTP API. An operation parses, calls what the pages call, and answers in JSON."""
