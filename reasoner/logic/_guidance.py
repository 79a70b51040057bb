"""A learned choice of clauses: a small neural network says how unlike the clauses of proofs a new clause is.

The idea is ENIGMA's (Jakubův and Urban, 2017). The network sees no symbol's name, only counts, such as these:

    ¬in(x, a) ∨ in(x, f(b))      negative literals 1, variables 1, constants of the goal 2, new ground terms 1, …

It has one hidden layer, and works in integers, so that a search is the same on every machine. `benchmarks/trainer.py`
fits its weights. They decide only the order of the search, and never what counts as a proof.
"""

from math import log2

from cython import NULL, address, bint, cast, declare, sizeof
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._hashing import scattered
from cython.cimports.reasoner.core.native._intrinsics import count_bits
from cython.cimports.reasoner.core.native._memory import Arena
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Int, Long, Size
from cython.cimports.reasoner.logic._ordering import Lineage, Lineages, Rule, is_equation, is_variable
from cython.cimports.reasoner.logic._terms import ANSWER, EQUALITY, MAX_SIZE, SATURATED, Bank, bit

# The network's shape, for the trainer. A count n reaches it as `LOG_SCALE` × log₂(1 + n), and a share as it is.
SHAPE = HIDDEN, FEATURES
LOG_SCALE = 16
LOG_TABLE = declare(Int[LOGARITHMS], [round(LOG_SCALE * log2(1 + count)) for count in range(LOGARITHMS)])
# The network's output is divided by two to this power, to fit a queue's keys.
OUTPUT_SHIFT = declare(Int, 16)
# A derivation's leaves stop being counted here.
MOST_LEAVES = declare(Int, 1 << 20)
# What the network counts as for one clause, in the bank's units of work.
WORK_PER_CLAUSE = declare(Int, 50)


def logarithm(count):
    return LOG_TABLE[min(count, LOGARITHMS - 1)]


def signed_hash(atom, positive):
    return scattered(scattered(atom.hash + positive))


class Guide:
    """Judges the clauses of one search.

    With `records`, `examples` has each judged clause's fingerprint with its features, and `choices` each chosen one's
    place there, with how many had been judged by then.
    """

    def __init__(self, bank: Bank, census, strategy, records: bint):
        if records:
            self.examples, self.choices = [], []
        self.bank, self.arena, self.remoteness = bank, Arena(), census.remoteness
        weights: bytes = strategy.network_weights
        symbols: list = census.traits
        clauses: list = census.clauses
        if len(weights) != 2 * HIDDEN * (FEATURES + 1):
            raise ValueError("the weights do not fit the network")
        memcpy(address(self.network), cast(Bytes, weights), len(weights))
        size: Size = len(symbols) * sizeof(Traits)
        self.traits = cast(TraitArray, memset(self.arena.take(size), 0, size))
        for number in range(len(symbols)):
            traits = self.traits + number
            traits.distance, traits.rarity, traits.is_invented = symbols[number]
        background = self.background
        literals: tuple
        flat: tuple
        for literals, from_goal in clauses:
            heads: Int = 0
            equations: Int = 0
            for positive, flat in literals:
                heads += positive
                equations += not flat[0]
                if from_goal and len(flat) <= MAX_SIZE:
                    self.flag(bank.read(flat), IN_GOAL)
            background[EQUATION_SHARE] += equations > 0
            background[HORN_SHARE] += heads < 2
            background[UNIT_SHARE] += len(literals) == 1
            background[GOAL_INPUT_SHARE] += from_goal
        for feature in range(EQUATION_SHARE, ALWAYS):
            background[feature] = WHOLE * background[feature] // max(len(clauses), 1)
        background[INPUTS], background[ALWAYS] = len(clauses), WHOLE
        background[SPLITS], background[IS_BOLD] = WHOLE * strategy.splitting // 2, WHOLE * strategy.boldness // 2
        background[FAMILIARITY] = LOGARITHMS

    def fingerprint(self, literals):
        """A number for a clause in the form of `clauses.py`, whatever the order of its literals."""
        code: Bits = 0
        for positive, flat in literals:
            code += signed_hash(self.bank.read(flat), positive)
        return code

    def flag(self, term, mark):
        """Give the mark to the term and all its subterms."""
        if not term.marks & mark:
            term.marks |= mark
            for index in range(term.arity):
                self.flag(term.args[index], mark)
                if mark == IN_GOAL:
                    self.pair(term, index).in_goal = True
                else:
                    self.pair(term, index).pairs += 1

    def pair(self, term, index):
        """The tally for a term's symbol with that of one argument. All variables are alike."""
        place: Size = index if term.symbol != EQUALITY else 0
        code: Bits = scattered((cast(Bits, term.symbol) << 32) + (place << 24) + max(term.args[index].symbol, -1))
        return self.tallies + (code >> 40) % BUCKETS

    def outline(self, clause):
        """The tally for the clause's signs and predicates, with the symbols at the top of their arguments."""
        whole: Bits = 0
        for index in range(clause.count):
            atom = clause.literals[index].atom
            code: Bits = scattered(2 * atom.symbol + clause.literals[index].positive + 1)
            for place in range(atom.arity):
                code = scattered(code + max(atom.args[place].symbol, -1))
            whole += code
        return self.tallies + (whole >> 40) % BUCKETS

    def walk_arguments(self, term, sign):
        """As `walk`, for each argument. Returns the greatest depth."""
        counts = self.counts
        depth: Int = 0
        for index in range(term.arity):
            depth = max(depth, self.walk(term.args[index], sign))
            if term.args[index].symbol >= 0:
                tally = self.pair(term, index)
                counts[GOAL_PAIRS if tally.in_goal else OTHER_PAIRS if tally.pairs else NEW_PAIRS] += 1
                counts[FAMILIARITY] = min(counts[FAMILIARITY], tally.pairs)
        return depth

    def walk(self, term, sign):
        """Count what is in an argument of a literal, whose features start at `sign`. Returns its depth."""
        counts = self.counts
        if term.symbol < 0:
            counts[sign + OCCURRENCES] += 1
            self.repeated |= self.met & term.variables
            self.met |= term.variables
            return 0
        traits = self.traits + term.symbol
        self.symbols |= bit(term.symbol)
        counts[DISTANCE] += traits.distance
        counts[FURTHEST] = max(counts[FURTHEST], traits.distance)
        if not traits.distance:
            counts[GOAL_FUNCTIONS if term.arity else GOAL_CONSTANTS] += 1
            self.goal_symbols |= bit(term.symbol)
        elif traits.is_invented:
            counts[SKOLEM_FUNCTIONS if term.arity else SKOLEM_CONSTANTS] += 1
        else:
            counts[OTHER_FUNCTIONS if term.arity else OTHER_CONSTANTS] += 1
        if term.visited != self.bank.scans:
            term.visited = self.bank.scans
            counts[DISTINCT_TERMS] += 1
            counts[RARITY] += traits.rarity
            if not term.marks:
                counts[NEW_OPEN if term.variables else NEW_GROUND] += 1
            elif term.arity and not term.variables:
                counts[GOAL_TERMS if term.marks & IN_GOAL else OLD_GROUND] += 1
        return self.walk_arguments(term, sign) + 1 if term.arity else 1

    def count_literal(self, literal):
        counts, atom = self.counts, literal.atom
        traits = self.traits + atom.symbol
        sign: Int = PER_SIGN if literal.positive else 0
        depth: Int = self.walk_arguments(atom, sign)
        counts[GOAL_ATOMS] += atom.marks & IN_GOAL != 0
        counts[DEPTH] = max(counts[DEPTH], depth)
        counts[SMALLEST] = min(counts[SMALLEST], atom.size) if counts[SIZE] else atom.size
        counts[LARGEST] = max(counts[LARGEST], atom.size)
        counts[SIZE] += atom.size
        # A clause is no more use than the literal that has the fewest others to resolve with.
        partners: Int = traits.offers[not literal.positive]
        counts[sign + PARTNERS] = min(counts[sign + PARTNERS], partners) if counts[sign + LITERALS] else partners
        counts[sign + LITERALS] += 1
        counts[sign + SYMBOLS] += atom.size
        counts[sign + GROUND_LITERALS] += not atom.variables
        counts[sign + SHALLOW] += not depth
        counts[sign + ECHOED] += atom.marks & (ACTIVE_POSITIVE if literal.positive else ACTIVE_NEGATIVE) != 0
        counts[sign + OPPOSED] += atom.marks & (ACTIVE_NEGATIVE if literal.positive else ACTIVE_POSITIVE) != 0
        if is_equation(literal):
            counts[sign + EQUATIONS] += 1
            first: Size = atom.args[0].size < atom.args[1].size
            larger, smaller = atom.args[first], atom.args[1 - first]
            counts[SMALLER_SIDES] += smaller.size
            counts[KNOWN_SIDES] += (larger.marks != 0) + (larger.marks & IN_GOAL != 0)
            counts[ORIENTED] += larger.size > smaller.size and not smaller.variables & ~larger.variables
            counts[BARE_POSITIVE if literal.positive else BARE_NEGATIVE] += is_variable(atom, 0) + is_variable(atom, 1)
            return
        self.symbols |= bit(atom.symbol)
        counts[sign + GOAL_PREDICATES] += not traits.distance
        counts[NAMES] += traits.is_invented
        counts[DISTANCE] += traits.distance
        counts[FURTHEST] = max(counts[FURTHEST], traits.distance)
        counts[RARITY] += traits.rarity

    def count_terms(self, clause):
        """The features that are in the clause itself."""
        counts = self.counts
        self.bank.scans += 2
        self.met = self.repeated = self.symbols = self.goal_symbols = 0
        positive: Bits = 0
        negative: Bits = 0
        for index in range(clause.count):
            literal = clause.literals + index
            if literal.atom.symbol != ANSWER:
                self.count_literal(literal)
                positive |= literal.atom.variables if literal.positive else 0
                negative |= 0 if literal.positive else literal.atom.variables
        counts[VARIABLES], counts[SINGLETONS] = count_bits(self.met), count_bits(self.met & ~self.repeated)
        counts[ONLY_POSITIVE], counts[ONLY_NEGATIVE] = (
            count_bits(positive & ~negative),
            count_bits(negative & ~positive),
        )
        counts[DISTINCT_SYMBOLS], counts[CASES] = count_bits(self.symbols), count_bits(clause.assumes)
        counts[GOAL_SYMBOLS] = count_bits(self.goal_symbols)
        size: Int = max(counts[SIZE], 1)
        of_goal: Int = counts[GOAL_CONSTANTS] + counts[GOAL_FUNCTIONS]
        counts[GOAL_SYMBOL_SHARE] = (
            WHOLE * (of_goal + counts[GOAL_PREDICATES] + counts[PER_SIGN + GOAL_PREDICATES]) // size
        )
        counts[VARIABLE_SHARE] = WHOLE * (counts[OCCURRENCES] + counts[PER_SIGN + OCCURRENCES]) // size
        counts[NEW_SHARE] = WHOLE * (counts[NEW_OPEN] + counts[NEW_GROUND]) // max(counts[DISTINCT_TERMS], 1)

    def trace(self, clause, lineage, is_chosen):
        """Work out the clause's lineage from its parents', and count it as their child, or as a chosen one."""
        counts = self.counts
        # Simplification leads back to the inference, or to the active clause that this one replaces.
        while clause.lineage == NULL and clause.step.rule >= Rule.EQUALITY_RESOLUTION:
            if clause.step.rule == Rule.EQUALITY_FACTORING:
                break
            counts[CUTS] += clause.step.rule == Rule.CUT
            counts[IS_REWRITTEN] |= WHOLE if clause.step.rule == Rule.REWRITING else 0
            clause = clause.step.left
        memset(lineage, 0, sizeof(Lineage))
        if clause.lineage != NULL:
            lineage[0] = clause.lineage[0]
            counts[IS_SUCCESSOR] = WHOLE
            return 0
        if clause.step.rule == Rule.INPUT:
            lineage.leaves, lineage.goal_leaves, lineage.inputs = 1, clause.from_goal, bit(clause.step.first)
            if clause.step.first < len(self.remoteness):
                lineage.remoteness, counts[IS_INPUT] = self.remoteness[clause.step.first], WHOLE
            else:
                counts[IS_CASE] = WHOLE
            return 0
        counts[IS_RESOLVENT] = WHOLE if clause.step.rule == Rule.RESOLUTION else 0
        counts[IS_SUPERPOSITION] = WHOLE if clause.step.rule == Rule.SUPERPOSITION else 0
        # With one parent, or one that has not been active, the other counts twice.
        left = clause.step.left.lineage
        right = left if clause.step.right == NULL else clause.step.right.lineage
        left = right if left == NULL else left
        lineage.steps = 1 + max(left.steps, right.steps)
        lineage.leaves = min(left.leaves + right.leaves, MOST_LEAVES)
        lineage.goal_leaves = min(left.goal_leaves + right.goal_leaves, MOST_LEAVES)
        lineage.remoteness, lineage.inputs = max(left.remoteness, right.remoteness), left.inputs | right.inputs
        if is_chosen:
            left.chosen, right.chosen = left.chosen + 1, right.chosen + 1
            return 0
        left.children, right.children = left.children + 1, right.children + 1
        counts[SHORTER_PARENT], counts[LONGER_PARENT] = min(left.count, right.count), max(left.count, right.count)
        counts[SMALLER_PARENT], counts[LARGER_PARENT] = min(left.size, right.size), max(left.size, right.size)
        counts[FEWER_SIBLINGS] = min(left.children, right.children)
        counts[MORE_SIBLINGS] = max(left.children, right.children)
        counts[CHOSEN_SIBLINGS] = max(left.chosen, right.chosen)
        counts[INPUT_PARENTS] = (left.steps == 0) + (right.steps == 0)
        counts[GROUND_PARENTS] = left.is_ground + right.is_ground
        counts[OLDER_PARENT] = (self.age - min(left.born, right.born)) // 4
        counts[GOAL_PARENTS] = (left.goal_leaves > 0) + (right.goal_leaves > 0)
        counts[SHRINKAGE] = WHOLE * counts[LARGER_PARENT] // max(counts[LARGER_PARENT] + counts[SIZE], 1)
        return 0

    def penalty(self, clause):
        """The lower it is, the sooner the clause should be chosen. It is between 0 and `SATURATED`."""
        counts = self.counts
        memcpy(counts, self.background, FEATURES * sizeof(Int))
        self.count_terms(clause)
        lineage: Lineage
        self.trace(clause, address(lineage), False)
        counts[STEPS], counts[REMOTENESS] = lineage.steps, lineage.remoteness
        counts[LEAVES], counts[GOAL_LEAVES] = lineage.leaves, lineage.goal_leaves
        counts[GOAL_LEAF_SHARE] = WHOLE * lineage.goal_leaves // lineage.leaves
        counts[IS_FROM_GOAL] = WHOLE if clause.from_goal else 0
        counts[DISTINCT_INPUTS], counts[AGE] = count_bits(lineage.inputs), self.age // 4
        tally = self.outline(clause)
        counts[ACTIVE_LOOKALIKES], counts[LOOKALIKES] = tally.active_outlines, tally.outlines
        tally.outlines += 1
        feature: Size
        for feature in range(COUNTS):
            self.features[feature] = logarithm(counts[feature])
        for feature in range(COUNTS, FEATURES):
            self.features[feature] = counts[feature]
        self.bank.work += WORK_PER_CLAUSE + counts[SIZE]
        if self.examples is not None:
            code: Bits = 0
            for index in range(clause.count):
                code += signed_hash(clause.literals[index].atom, clause.literals[index].positive)
            self.examples.append((code, cast(Bytes, self.features)[: 2 * FEATURES]))
        merit: Long = 0
        unit: Size
        for unit in range(HIDDEN):
            total: Int = 0
            for feature in range(FEATURES):
                total += self.network.first[unit][feature] * self.features[feature]
            merit += cast(Long, max(total, 0)) * self.network.second[unit]
        return max(0, min(SATURATED // 2 - (merit >> OUTPUT_SHIFT), SATURATED - 1))

    def activated(self, clause):
        """Take note of a clause that has become active, and whose eligible literals are marked."""
        lineage = cast(Lineages, self.arena.take(sizeof(Lineage)))
        self.trace(clause, lineage, True)
        lineage.count, lineage.size, lineage.is_ground = clause.count, 0, True
        for index in range(clause.count):
            literal = clause.literals + index
            lineage.size += literal.atom.size
            lineage.is_ground &= not literal.atom.variables
            self.traits[literal.atom.symbol].offers[literal.positive != 0] += literal.eligible
            self.flag(literal.atom, ACTIVE_POSITIVE if literal.positive else ACTIVE_NEGATIVE)
        clause.lineage, lineage.born = lineage, self.age
        self.outline(clause).active_outlines += 1
        self.age += 1
        return 0
