"""Where each fact lives in a state's bitset.

A lone fact is one bit, a *flag*. The facts of a mutex group share a bit field, so that ten
blocks fit in one word. The first `key_words` identify the state; derived facts follow as flags.
"""

import cython
from cython.cimports.goalward.states.packing import (
    Field,
    MaskedBits,
    StatePart,
    field_bits,
    read_field,
    write,
)
from cython.cimports.goalward.support.bitsets import clear_words, set_bit, without_lowest
from cython.cimports.goalward.support.buffers import Pool
from cython.cimports.goalward.support.native import (
    LANES,
    bit,
    count_bits,
    i32,
    i32p,
    i64,
    low_bits,
    lowest_bit,
    u64,
    u64p,
)
from cython.cimports.goalward.task.task import Task
from cython.cimports.goalward.task.variables import Variables


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def list_unless_none(fact: i32, facts: i32p, count: i32) -> i32:
    """Give the new count. To avoid a branch it always writes, so `facts` needs a spare place."""
    facts[count] = fact
    return count + (fact >= 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add_lanes(fact: i32, mask: u64, lanes: u64p, facts: i32p, count: i32) -> i32:
    """Set lanes of the fact, and list it if they are its first. Give the new count."""
    if fact < 0:
        return count
    facts[count] = fact
    count += not lanes[fact]
    lanes[fact] |= mask
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def varying_bits(words: u64p, stride: i64, count: i32) -> u64:
    """The bits in which `count` words that lie `stride` apart do not all agree."""
    varying: u64 = 0
    for lane in range(1, count):
        varying |= words[lane * stride] ^ words[0]
    return varying


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def lanes_with_bit(words: u64p, stride: i64, count: i32, position: i32) -> u64:
    lanes: u64 = 0
    for lane in range(count):
        lanes |= (words[lane * stride] >> position & 1) << lane
    return lanes


@cython.cfunc
def new_fields(pool: Pool, count: i64) -> cython.pointer[Field]:
    return cython.cast(cython.pointer[Field], pool.records(count, cython.sizeof(Field)))


class Layout:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.variables = Variables(task)
        pool = self.pool = Pool()
        self.fields = new_fields(pool, self.variables.size)
        self.fact_words = self._place_fields()
        self.key_words = self.fact_words + (len(task.numbers.names) if task.numbers else 0)
        self.words = self.key_words + (task.n_facts - task.n_basic + 63) // 64
        self.bits_of = cython.cast(
            cython.pointer[MaskedBits], pool.records(task.n_facts, cython.sizeof(MaskedBits))
        )
        self.wide_fields = new_fields(pool, self.variables.size)
        self.n_wide = 0
        self.flag_mask = pool.words(self.words)
        self.constraint_mask = pool.words(self.words)
        self.fact_at_bit = pool.ints(64 * self.words, -1)
        self.variable_at_bit = pool.ints(64 * self.fact_words, -1)
        self._place_basic_facts()
        for fact in range(task.n_basic, task.n_facts):
            position: i32 = 64 * self.key_words + fact - task.n_basic
            self.place_flag(fact, position)
            if task.is_constraint(fact):
                set_bit(self.constraint_mask, position)

    def _place_fields(self) -> int:
        """In order, with no field split between two words. Give the number of words."""
        word: i32 = 0
        used: i32 = 0
        for variable in range(self.variables.size):
            width: i32 = 1
            while 1 << width < self.variables.domain_size(variable):
                width += 1
            if used + width > 64:
                word, used = word + 1, 0
            self.fields[variable] = Field(low_bits(width), word, used, cython.NULL)
            used += width
        return word + 1

    def _place_basic_facts(self) -> None:
        variables = self.variables
        all_values = self.pool.ints(self.task.n_basic + variables.size, -1)
        for variable in range(variables.size):
            field = self.fields + variable
            field.facts = all_values
            all_values += variables.domain_size(variable)
            position: i32 = 64 * field.word + field.shift
            for offset in range(count_bits(field.mask)):
                self.variable_at_bit[position + offset] = variable
            facts = variables.facts.of(variable)
            for fact in facts.data[: facts.size]:
                value = variables.value_of.data[fact]
                field.facts[value] = fact
                self.bits_of[fact] = field_bits(field, value)
            if facts.size == 1:
                self.place_flag(facts.data[0], position)
            else:
                self.wide_fields[self.n_wide] = field[0]
                self.n_wide += 1

    def place_flag(self, fact: i32, position: i32) -> cython.void:
        self.bits_of[fact] = MaskedBits(bit(position), bit(position), position // 64, 0)
        set_bit(self.flag_mask, position)
        self.fact_at_bit[position] = fact

    def unpack_part(self, state: u64p, part: StatePart, facts: i32p) -> i32:
        """List its facts that hold, in room for n_facts + 1, and return how many."""
        count: i32 = 0
        for index in range(part.n_wide):
            field = part.wide_fields + index
            count = list_unless_none(field.facts[read_field(state, field)], facts, count)
        for word in range(self.words):
            flags = state[word] & part.flag_mask[word]
            while flags:
                facts[count] = self.fact_at_bit[64 * word + lowest_bit(flags)]
                count += 1
                flags = without_lowest(flags)
        return count

    def difference(self, state: u64p, other: u64p, facts: i32p) -> i32:
        """List and count the basic facts and constraints that hold in `state` but not `other`."""
        count: i32 = 0
        for word in range(self.key_words, self.words):
            gained = state[word] & ~other[word] & self.constraint_mask[word]
            while gained:
                facts[count] = self.fact_at_bit[64 * word + lowest_bit(gained)]
                count += 1
                gained = without_lowest(gained)
        for word in range(self.fact_words):
            changed = state[word] ^ other[word]
            while changed:
                field = self.fields + self.variable_at_bit[64 * word + lowest_bit(changed)]
                changed &= ~(field.mask << field.shift)
                count = list_unless_none(field.facts[read_field(state, field)], facts, count)
        return count

    def pack(self, facts: i32p, count: i64, state: u64p) -> cython.int:
        clear_words(state, self.words)
        for fact in facts[:count]:
            write(state, self.bits_of + fact)
        return 0

    def spread(self, states: u64p, stride: i64, count: i32, lanes: u64p, facts: i32p) -> i32:
        """Set bit i of lanes[fact], all zero before, if it holds in state i; list those facts.

        Neighbouring states differ little, so what is the same in all is read from the first.
        """
        assert 0 < count <= LANES
        listed: i32 = 0
        every = low_bits(count)
        field = self.wide_fields
        for word in range(self.words):
            varying = varying_bits(states + word, stride, count)
            while field < self.wide_fields + self.n_wide and field.word == word:
                if varying >> field.shift & field.mask:
                    for lane in range(count):
                        fact = field.facts[read_field(states + lane * stride, field)]
                        listed = add_lanes(fact, bit(lane), lanes, facts, listed)
                else:
                    fact = field.facts[read_field(states, field)]
                    listed = add_lanes(fact, every, lanes, facts, listed)
                field += 1
            flags = (states[word] | varying) & self.flag_mask[word]
            while flags:
                position = lowest_bit(flags)
                flags = without_lowest(flags)
                fact = self.fact_at_bit[64 * word + position]
                mask = every
                if varying & bit(position):
                    mask = lanes_with_bit(states + word, stride, count, position)
                listed = add_lanes(fact, mask, lanes, facts, listed)
        return listed
