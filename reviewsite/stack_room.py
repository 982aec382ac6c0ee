"""Keeps a page's speed from depending on how deeply its templates nest.

CPython keeps frames in 16 KiB blocks, and gives a block back to the system as soon as it is empty. A loop
over rows that straddles the edge of one maps and unmaps memory at every call, and takes a third longer.
One oversized frame gets a block of the next power of two, and the whole request runs in what is left of it.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]
SLOTS = 2**14


def stack_room(get_response: Handler) -> Handler:
    def in_one_block(request: HttpRequest) -> HttpResponseBase:
        return get_response(request)

    in_one_block.__code__ = in_one_block.__code__.replace(co_stacksize=SLOTS)
    return in_one_block
