"""Everyday models with many agents, interchangeable objects and a resource that runs out.

    python benchmarks/everyday/generate.py MODEL SIZE [SEED] > problem.pddl

Each model's domain is beside this file. SIZE is the number of jobs, and every task has a plan.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from random import Random


def named(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(count)]


def counting(counts: list[str]) -> list[str]:
    return [f"(next {less} {more})" for less, more in pairwise(counts)]


def neighbours(places: list[str], side: int) -> Iterator[tuple[str, str]]:
    """Each pair once, when the places lie row by row on a square."""
    for row, column in product(range(side), range(side - 1)):
        yield places[row * side + column], places[row * side + column + 1]
        yield places[column * side + row], places[(column + 1) * side + row]


def problem(model: str, objects: dict[str, list[str]], init: list[str], goal: Iterable[str]) -> str:
    typed = [f"{' '.join(names)} - {kind}" for kind, names in objects.items()]
    lines = [f"(define (problem {model}-task) (:domain {model})", "(:objects", *typed, ")"]
    return "\n".join([*lines, "(:init", *init, ")", "(:goal (and", *goal, ")))", ""])


def evacuation(size: int, random: Random) -> str:
    """There is one bed for each person, and the buses return to their depot."""
    side = 2 + math.isqrt(size // 2)
    junctions, buses = named("junction", side * side), named("bus", 2 + size // 20)
    people, beds, counts = named("person", size), named("bed", size), named("n", 4)
    depot, *shelters = random.sample(junctions, 4)
    init = counting(counts)
    init += [f"(street {a} {b}) (street {b} {a})" for a, b in neighbours(junctions, side)]
    init += [f"(at {bus} {depot}) (seats {bus} {counts[-1]})" for bus in buses]
    init += [f"(has-ramp {bus})" for bus in buses[::3]]
    init += [f"(waiting {who} {random.choice(junctions)})" for who in people]
    init += [f"(stands {bed} {random.choice(shelters)}) (vacant {bed})" for bed in beds]
    init += [f"(walks {who})" for who in random.sample(people, size - size // 3)]
    init += [f"(step-free {bed})" for bed in random.sample(beds, size // 3)]
    goal = [f"(sheltered {who})" for who in people] + [f"(at {bus} {depot})" for bus in buses]
    objects = {"junction": junctions, "bus": buses, "person": people, "bed": beds, "count": counts}
    return problem("evacuation", objects, init, goal)


def joinery(size: int, random: Random) -> str:
    """A fine piece needs oak and a master. No plank is to spare, and few jobs or blades are."""
    counts, pieces = named("n", 7), named("piece", size)
    fine = random.sample(pieces, size // 3)
    needs = {piece: random.randint(1, 3) for piece in pieces}
    planks, joiners = named("plank", sum(needs.values())), named("joiner", 2 + size // 5)
    oak = random.sample(planks, sum(needs[piece] for piece in fine))
    masters = random.sample(joiners, 1 + len(fine) // 6)
    saws = named("saw", 1 + size // 25)
    blades = named("blade", len(planks) // 4 + len(saws))
    init = [*counting(counts), "(zero n0) (cuts-per-blade n4)"]
    init += [f"(idle {who}) (jobs-left {who} n6)" for who in joiners]
    init += [f"(rough {plank})" for plank in planks] + [f"(spare {blade})" for blade in blades]
    init += [f"(cuts-left {saw} n0)" for saw in saws]
    for piece in pieces:
        init.append(f"(ordered {piece}) (lacks {piece} n{needs[piece]})")
        init += [f"(can-build {who} {piece})" for who in (masters if piece in fine else joiners)]
        init += [f"(suits {plank} {piece})" for plank in (oak if piece in fine else planks)]
    goal = [f"(built {piece})" for piece in pieces] + [f"(home {who})" for who in joiners]
    objects = {"joiner": joiners, "piece": pieces, "plank": planks, "blade": blades, "saw": saws}
    return problem("joinery", objects | {"count": counts}, init, goal)


def spraying(size: int, random: Random) -> str:
    """No plot is more than four lanes from a pad, and a charge lasts for at least eight."""
    side = 2 + math.isqrt(size)
    plots, drones = named("plot", side * side), named("drone", 2 + size // 15)
    lines = {min(line, side - 1) for line in range(2, side + 2, 5)}
    pads = [plots[row * side + column] for row, column in product(sorted(lines), repeat=2)]
    doses = {plot: random.randint(10, 40) / 10 for plot in random.sample(plots, size)}
    canisters = named("canister", math.ceil(sum(doses.values()) / 5) + 2 * len(drones))
    init = [f"(pad {pad})" for pad in pads]
    for one, other in neighbours(plots, side):
        length = random.randint(15, 30) / 10
        init += [
            f"(lane {a} {b}) (= (distance {a} {b}) {length})"
            for a, b in [(one, other), (other, one)]
        ]
    for drone in drones:
        init.append(f"(landed {drone}) (above {drone} {random.choice(pads)}) (= (tank {drone}) 0)")
        init.append(f"(= (full-charge {drone}) {random.randint(260, 320) / 10})")
        init.append(f"(= (charge {drone}) {random.randint(50, 260) / 10})")
    init += [f"(= (dose {plot}) {dose})" for plot, dose in doses.items()]
    init += [f"(kept {canister} {random.choice(pads)})" for canister in canisters]
    goal = [f"(sprayed {plot})" for plot in doses] + [f"(landed {drone})" for drone in drones]
    return problem("spraying", {"plot": plots, "drone": drones, "canister": canisters}, init, goal)


MODELS = {model.__name__: model for model in (evacuation, joinery, spraying)}

if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in MODELS:
        sys.exit(f"{__doc__}\nThe models are: {', '.join(MODELS)}")
    model, size, seed = [*sys.argv[1:], "0"][:3]
    print(MODELS[model](int(size), Random(int(seed))), end="")
