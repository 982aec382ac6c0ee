"""Reading what the proxy says about the client."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_address


def client_address(forwarded_for: str) -> str | None:
    """The last address of X-Forwarded-For in one spelling, without the port that some proxies add.

    The proxy appends the address that it saw. What stands before that is the client's own claim.
    """
    last = forwarded_for.rpartition(",")[2].strip()
    for host in (last, last.rpartition(":")[0]):
        with suppress(ValueError):
            address = ip_address(host.strip("[]").partition("%")[0])
            return str((isinstance(address, IPv6Address) and address.ipv4_mapped) or address)
    return None
