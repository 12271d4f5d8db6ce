"""Weakrefs, ids and thread locals across collections."""
import gc
import weakref

from rpython.rlib.objectmodel import compute_identity_hash, compute_unique_id, keepalive_until_here
from rpython.rlib.rthread import ThreadLocalReference


class Node(object):
    def __init__(self, number):
        self.number = number


PREBUILT = Node(1000)
TO_PREBUILT = weakref.ref(PREBUILT)
CURRENT = ThreadLocalReference(Node)


def weak_nodes(n, kept):
    references = [TO_PREBUILT]
    for number in range(n):
        node = Node(number)
        references.append(weakref.ref(node))
        if number % 3 == 0:
            kept.append(node)
    return references


def outlives_its_last_use(n):
    others = [Node(n)]
    node = Node(n)
    reference = weakref.ref(node)
    keepalive_until_here(others)
    keepalive_until_here(node)
    gc.collect()
    return reference() is not None


def main(n):
    if outlives_its_last_use(n):
        return -2
    kept = []
    references = weak_nodes(n, kept)
    CURRENT.set(Node(50000))
    before = compute_identity_hash(kept[0]), compute_unique_id(kept[0])
    gc.collect()
    if before != (compute_identity_hash(kept[0]), compute_unique_id(kept[0])):
        return -1
    total = CURRENT.get().number
    for reference in references:
        node = reference()
        if node is not None:
            total += node.number
    keepalive_until_here(kept)
    return total
