from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Row
from goalward.support.native cimport copy_words, i32, u64

# Leads `state` from s0 through the actions. False if one of them does not apply.
cdef inline bint state_after(Transitions transitions, Row actions, u64* state, u64* spare) except -1:
    cdef i32 action
    copy_words(state, transitions.initial, transitions.layout.words)
    transitions.budget.spend(actions.size * (20 + transitions.layout.words))
    for action in actions.data[: actions.size]:
        if not transitions.allows(state, action):
            return False
        transitions.apply(state, action, spare)
        copy_words(state, spare, transitions.layout.words)
    return True
