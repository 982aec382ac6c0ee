"""Makes a reviewer of each name given."""

import sys

from annotations.actions.accounts.members import set_member
from annotations.models import Role
from annotations.permissions import actor_in
from benchmarks.cast import CORPUS

if __name__ == "__main__":
    for name in sys.argv[1:]:
        set_member(actor_in(CORPUS, None), name=name, roles=[Role.REVIEWER])
