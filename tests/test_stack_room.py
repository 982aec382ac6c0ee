import resource

from reviewsite.stack_room import stack_room


def at_depth(depth, calls=200):
    if depth:
        at_depth(depth - 1)
    else:
        for _ in range(calls):
            at_depth(0, calls=0)


def test_no_depth_of_nesting_maps_memory_at_every_call():
    handle = stack_room(at_depth)

    def page_faults(depth):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        handle(depth)
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    assert max(map(page_faults, range(400))) < 100
