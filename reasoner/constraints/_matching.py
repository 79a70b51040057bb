"""alldifferent and global cardinality: a value goes if no matching of terms to values uses it (Régin, 1994 and 1996).

A domain of up to 64 values is one word, so a matching is found with bit operations. In alldifferent(X, Y, Z):

    X {1, 2} = 011     Y {1, 2} = 011     Z {1, 2, 3} = 111

X and Y use up 1 and 2 between them, so no matching gives either to Z, which is left with 100.

Wider domains, and values that may be taken several times, make a `Graph`. Given one matching, a term may move to
another value just when the two values are in one strongly connected component of the moves that are possible.
"""

import cython
from cython import address, bint, cast, cfunc, declare, inline
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.constraints._globals import sort_pairs, workspace
from cython.cimports.reasoner.constraints._network import Constraints, factor_at
from cython.cimports.reasoner.constraints._revision import is_resting, rest
from cython.cimports.reasoner.constraints._store import (
    States, Store, next_from, term_bound, term_ends, term_has, term_remove, value_of, variable_at, window,
)  # fmt: skip
from cython.cimports.reasoner.core.native._intrinsics import count_bits, lowest_bit
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Long, Longs


@cfunc
@inline
@cython.exceptval(check=False)
def bit(index: Long) -> Bits:
    return cast(Bits, 1) << index


def match(store: Store, constraint: Constraints, state: States) -> bint:
    """Each open term has a mask of values, counted from the least of them all."""
    terms, masks = declare(Long[64]), declare(Bits[64])
    count: Long = 0
    least: Long = cast(Long, 1) << 62
    most: Long = -least
    store.fuel -= constraint.count
    for index in range(constraint.count):
        if variable_at(store, constraint, index).size > 1:
            terms[count & 63] = index
            count += 1
            ends = term_ends(store, constraint, index)
            least, most = min(least, ends.low), max(most, ends.high)
    if count < 2 or count > most - least + 1:
        return count < 2
    if most - least >= 64:
        return not store.grows or match_widely(store, constraint, count)
    once: Bits = 0
    twice: Bits = 0
    for index in range(count):
        variable = store.variables + constraint.variables[terms[index]]
        shift = constraint.numbers[terms[index]] - least
        mask: Bits = 0
        factor = factor_at(constraint, terms[index])
        if factor == 1 and variable.domain.table < 0:
            mask = window(variable, -shift - variable.domain.base)
        else:
            position = variable.low
            while position <= variable.high:
                mask |= bit(factor * value_of(store, variable, position) + shift)
                position = next_from(variable, position + 1)
        masks[index] = mask
        twice |= once & mask
        once |= mask
    if count_bits(once) < count:
        return False
    if count_bits(once) == count and once != twice:
        # Every value is needed, so one that only a single term can take is that term's.
        for index in range(count):
            if masks[index] & ~twice:
                value = least + lowest_bit(masks[index] & ~twice)
                if not term_bound(store, constraint, terms[index], value, value):
                    return False
        return True
    if count < 3 or not may_be_tight(masks, count) or is_resting(store, state):
        return True
    unused = declare(Bits[64])
    if not find_unused(masks, count, unused):
        rest(state, True)
        return False
    before = store.changes
    for index in range(count):
        while unused[index]:
            value = least + lowest_bit(unused[index])
            unused[index] &= unused[index] - 1
            if not term_remove(store, constraint, terms[index], value):
                return False
    rest(state, store.changes > before)
    return True


@cfunc
@cython.exceptval(check=False)
def find_unused(masks: BitArray, count: Long, unused: BitArray) -> bint:
    """Whether every term can have a value of its own, and which values of each are in no such matching."""
    chosen, owner, reached_by, queue = declare(Long[64]), declare(Long[64]), declare(Long[64]), declare(Long[65])
    taken: Bits = 0
    for start in range(count):
        seen: Bits = 0
        head: Long = 0
        tail: Long = 1
        queue[0] = start
        while not masks[queue[head]] & ~taken:
            fresh: Bits = masks[queue[head]] & ~seen
            seen |= fresh
            while fresh:
                reached_by[lowest_bit(fresh)] = queue[head]
                queue[tail] = owner[lowest_bit(fresh)]
                tail += 1
                fresh &= fresh - 1
            head += 1
            if head == tail:
                return False
        term: Long = queue[head]
        value: Long = lowest_bit(masks[term] & ~taken)
        taken |= bit(value)
        while term != start:
            released = chosen[term]
            chosen[term], owner[value] = value, term
            term, value = reached_by[released], released
        chosen[term], owner[value] = value, term
    # A term may take another's value if that one can move on, by some chain, to a free value or to the one given up.
    reach = declare(Bits[64])
    for term in range(count):
        reach[term] = masks[term]
    for middle in range(count):
        for term in range(count):
            reach[term] |= reach[middle] & -((reach[term] >> chosen[middle]) & 1)
    for term in range(count):
        unused[term] = 0
        for middle in range(count):
            unused[term] |= cast(Bits, not reach[middle] & (~taken | bit(chosen[term]))) << chosen[middle]
        unused[term] &= masks[term]
    return True


@cfunc
@cython.exceptval(check=False)
def may_be_tight(masks: BitArray, count: Long) -> bint:
    """Whether for some k, short of all, k terms have at most k values each. If not, no values can be used up."""
    sized = declare(cython.uchar[65])
    memset(sized, 0, 65)
    for index in range(count):
        sized[count_bits(masks[index])] += 1
    small: Long = 0
    for size in range(1, count):
        small += sized[size]
        if small >= size:
            return True
    return False


@cfunc
def make_graph(store: Store, graph: Graphs, terms: Long, values: Long, edges: Long) -> cython.int:
    """Lay out a graph of at most this size. `values` has room for a pair of numbers each."""
    graph.values = workspace(store, 3 * terms + 2 * edges + 12 * (values + 2))
    graph.first = graph.values + 2 * values
    graph.chosen = graph.first + terms + 1
    graph.edges = graph.chosen + terms
    graph.load = graph.edges + edges
    graph.least, graph.most, graph.work = graph.load + values, graph.load + 2 * values, graph.load + 3 * values
    graph.terms = graph.value_count = graph.first[0] = 0
    return spend(store, edges + values)


@cfunc
@cython.exceptval(check=False)
def reroute(graph: Graphs, term: Long, is_needy: bint) -> bint:
    """Give a term a value, by a chain of moves that ends at one with room, or with `is_needy` at one with too few."""
    came_by, queue = graph.work, graph.work + graph.value_count
    holders, following = graph.work + 2 * graph.value_count, graph.work + 3 * graph.value_count
    limit = graph.least if is_needy else graph.most
    for place in range(graph.first[term], graph.first[term + 1]):
        if graph.load[graph.edges[place]] < limit[graph.edges[place]]:
            graph.chosen[term] = graph.edges[place]
            graph.load[graph.edges[place]] += 1
            return True
    for value in range(graph.value_count):
        came_by[value] = holders[value] = -1
    for other in range(graph.terms):
        if graph.chosen[other] >= 0:
            following[other], holders[graph.chosen[other]] = holders[graph.chosen[other]], other
    head: Long = 0
    tail: Long = 0
    mover: Long = term
    following[term] = -1
    while True:
        while mover >= 0:
            for place in range(graph.first[mover], graph.first[mover + 1]):
                value = graph.edges[place]
                if came_by[value] >= 0:
                    continue
                came_by[value], queue[tail] = mover, value
                tail += 1
                if graph.load[value] < limit[value]:
                    graph.load[value] += 1
                    while value >= 0:
                        mover = came_by[value]
                        graph.chosen[mover], value = value, graph.chosen[mover]
                    return True
            mover = following[mover]
        if head == tail:
            return False
        mover = holders[queue[head]]
        head += 1


@cfunc
def find_matching(store: Store, graph: Graphs) -> bint:
    """First every value gets the terms that it needs. Placing the rest then takes none away."""
    needed: Long = 0
    for value in range(graph.value_count):
        graph.load[value] = 0
        needed += graph.least[value]
    for term in range(graph.terms):
        graph.chosen[term] = -1
    for term in range(graph.terms):
        if needed:
            needed -= reroute(graph, term, True)
            spend(store, graph.value_count)
    for term in range(graph.terms):
        spend(store, graph.value_count)
        if needed or (graph.chosen[term] < 0 and not reroute(graph, term, False)):
            return False
    return not needed


@cfunc
@cython.exceptval(check=False)
def components(graph: Graphs) -> Longs:
    """Each value's strongly connected component (Tarjan, 1972), in the graph of moves.

    A value leads to those that its terms can move to. One more node, the last, stands for spare room: a value with
    room leads to it, and it leads to each value that can spare a term.
    """
    spare = graph.value_count
    count = spare + 1
    start, cursor, order = graph.work, graph.work + count + 1, graph.work + 2 * count + 1
    reach, path, stack, targets = order + count, order + 2 * count, order + 3 * count, order + 4 * count
    memset(start, 0, 8 * (4 * count + 1))
    for term in range(graph.terms):
        start[graph.chosen[term] + 1] += graph.first[term + 1] - graph.first[term]
    for value in range(spare):
        start[value + 1] += start[value]
        cursor[value] = start[value]
    for term in range(graph.terms):
        for place in range(graph.first[term], graph.first[term + 1]):
            targets[cursor[graph.chosen[term]]] = graph.edges[place]
            cursor[graph.chosen[term]] += 1
    memset(cursor, 0, 8 * count)
    seen: Long = 0
    stacked: Long = 0
    for origin in range(count):
        depth: Long = 0 if order[origin] else 1
        path[0] = origin
        while depth:
            node = path[depth - 1]
            if not order[node]:
                seen += 1
                order[node] = reach[node] = seen
                stack[stacked] = node
                stacked += 1
            step, degree = cursor[node], spare if node == spare else start[node + 1] - start[node] + 1
            if step == degree:
                depth -= 1
                # A finished component's nodes get a reach beyond every order, which also names it.
                while reach[node] == order[node]:
                    stacked -= 1
                    reach[stack[stacked]] = count + 1 + node
                continue
            target: Long
            if node == spare:
                target = step if graph.load[step] > graph.least[step] else node
            elif step == degree - 1:
                target = spare if graph.load[node] < graph.most[node] else node
            else:
                target = targets[start[node] + step]
            if order[target]:
                reach[node] = min(reach[node], reach[target])
                cursor[node] += 1
            else:
                path[depth] = target
                depth += 1
    return reach


@cfunc
@cython.exceptval(check=False)
def place_of(graph: Graphs, value: Long) -> Long:
    start: Long = 0
    end: Long = graph.value_count
    while start < end:
        middle = (start + end) >> 1
        if graph.values[middle] < value:
            start = middle + 1
        else:
            end = middle
    return start


@cfunc
@cython.exceptval(check=False)
def add_term(store: Store, graph: Graphs, constraint: Constraints, index: Long) -> cython.void:
    """In a store that grows, where a term is a variable or a constant."""
    variable, end = variable_at(store, constraint, index), graph.first[graph.terms]
    position = variable.low
    while position <= variable.high:
        graph.edges[end] = place_of(graph, position + constraint.numbers[index])
        end += 1
        position = next_from(variable, position + 1)
    graph.terms += 1
    graph.first[graph.terms] = end


@cfunc
def match_widely(store: Store, constraint: Constraints, count: Long) -> bint:
    """A term with as many values as there are open terms can always have one, so only the others are matched."""
    terms: Long = 0
    edges: Long = 0
    for index in range(constraint.count):
        size = variable_at(store, constraint, index).size
        if 1 < size < count:
            terms, edges = terms + 1, edges + size
    if terms < 2:
        return True
    graph = declare(Graph)
    make_graph(store, address(graph), terms, edges, max(edges, constraint.count))
    edges = 0
    for index in range(constraint.count):
        variable = variable_at(store, constraint, index)
        position = variable.low
        while position <= variable.high and 1 < variable.size < count:
            graph.values[2 * edges] = position
            edges += 1
            position = next_from(variable, position + 1)
    sort_pairs(graph.values, edges)
    for place in range(edges):
        if not graph.value_count or graph.values[2 * place] != graph.values[graph.value_count - 1]:
            graph.values[graph.value_count] = graph.values[2 * place]
            graph.least[graph.value_count], graph.most[graph.value_count] = 0, 1
            graph.value_count += 1
    for index in range(constraint.count):
        if 1 < variable_at(store, constraint, index).size < count:
            add_term(store, address(graph), constraint, index)
    if not find_matching(store, address(graph)):
        return False
    component = components(address(graph))
    # The edges are done with, and make room for each term's component. One that was not matched is with spare room.
    owners, spare = graph.edges, component[graph.value_count]
    term: Long = 0
    for index in range(constraint.count):
        size = variable_at(store, constraint, index).size
        owners[index] = -1 if size == 1 else component[graph.chosen[term]] if size < count else spare
        term += 1 < size < count
    for place in range(graph.value_count):
        for index in range(constraint.count if graph.load[place] and component[place] != spare else 0):
            if 0 <= owners[index] != component[place]:
                if not term_remove(store, constraint, index, graph.values[place]):
                    return False
    return True


def count_values(store: Store, constraint: Constraints) -> bint:
    """Global cardinality. The last `length` terms count how many of the others take each of the rising `data`."""
    keys, terms = constraint.length, constraint.count - constraint.length
    edges: Long = 0
    for index in range(terms):
        edges += variable_at(store, constraint, index).size
    graph = declare(Graph)
    make_graph(store, address(graph), terms, keys, edges)
    graph.value_count = keys
    for key in range(keys):
        graph.values[key] = constraint.data[key]
        graph.least[key] = graph.most[key] = 0
    for index in range(terms):
        add_term(store, address(graph), constraint, index)
        graph.least[graph.edges[graph.first[index]]] += graph.first[index + 1] - graph.first[index] == 1
    for place in range(edges):
        graph.most[graph.edges[place]] += 1
    for key in range(keys):
        if not term_bound(store, constraint, terms + key, graph.least[key], graph.most[key]):
            return False
        ends = term_ends(store, constraint, terms + key)
        graph.least[key], graph.most[key] = ends.low, ends.high
    if not constraint.most:
        # Only consistency of values is asked for: a full value leaves the open terms, and a needed one takes them.
        return settle_counts(store, constraint, address(graph))
    if not find_matching(store, address(graph)):
        return False
    component = components(address(graph))
    for index in range(terms):
        for place in range(graph.first[index], graph.first[index + 1]):
            key = graph.edges[place]
            if component[key] != component[graph.chosen[index]]:
                if not term_remove(store, constraint, index, graph.values[key]):
                    return False
    return True


@cfunc
def settle_counts(store: Store, constraint: Constraints, graph: Graphs) -> bint:
    for key in range(graph.value_count):
        value = graph.values[key]
        sure: Long = 0
        possible: Long = 0
        for index in range(graph.terms):
            if term_has(store, constraint, index, value):
                possible += 1
                sure += variable_at(store, constraint, index).size == 1
        for index in range(graph.terms if sure == graph.most[key] or possible == graph.least[key] else 0):
            if variable_at(store, constraint, index).size > 1 and term_has(store, constraint, index, value):
                if sure == graph.most[key]:
                    term_remove(store, constraint, index, value)
                else:
                    term_bound(store, constraint, index, value, value)
    return True
