import json

from goalward.bench.output import read_our_output, read_peer_output


def test_peer_statistics_are_the_last_ones_printed():
    log = """Done! [0.050s CPU, 0.049s wall-clock]
[t=0.1s, 10 KB] Expanded 5 state(s).
[t=0.2s, 10 KB] Actual search time: 0.9s
[t=0.2s, 10 KB] Expanded 70 state(s).
[t=0.2s, 10 KB] Evaluated 80 state(s).
[t=0.2s, 10 KB] Expanded until last jump: 60 state(s).
[t=0.2s, 10 KB] Search time: 1.5e-05s
"""
    account = read_peer_output(log, "", 0)
    assert account.statistics == {"expanded": 70, "evaluated": 80, "expanded_below_cost": 60}
    assert account.seconds == {"translate": 0.049, "search": 1.5e-05}


def test_giving_up_is_not_a_proof():
    gave_up = "WARNING No solution could be found"
    assert read_peer_output(gave_up, "", 0).status == "incomplete"
    proof = f"INFO No operators left. Task unsolvable.\n{gave_up}"
    assert read_peer_output(proof, "", 0).status == "unsolvable"


def test_our_json_after_a_limit():
    report = {
        "expanded": 7,
        "initial_h": None,
        "seconds": {"parse": 1, "ground": 2, "search": None},
    }
    account = read_our_output(json.dumps(report), "", 23)
    assert (account.status, account.statistics) == ("timeout", {"expanded": 7})
    assert account.seconds == {"parse": 1, "ground": 2, "translate": 3}
