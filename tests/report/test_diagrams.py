import html
import json
import os
import re
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from command_support import DOMAINS, SUSSMAN, plan, write_task

import goalward

GRAPHS = DOMAINS / "graph"
REOPENING = GRAPHS / "inconsistent.pddl", "--search=astar", "--h-table", GRAPHS / "inconsistent.csv"
LABEL = r'\(go (\w+ \w+)\)(?:", "|<br>| \\n )cost ([\d.]+)'
ODD = ["</script><i>", "a|b", "&amp\\n", "*_x_*`$$"]
# Presses keys and buttons, and notes what the page then shows.
DRIVER = """<script>
const shown = [], texts = (query) => [...document.querySelectorAll(query)].map(e => e.textContent);
for (const move of ["first", "forward", "ArrowRight", "forward", "back", "End"]) {
  if (document.getElementById(move)) document.getElementById(move).click();
  else document.dispatchEvent(new KeyboardEvent("keydown", { key: move }));
  shown.push({
    current: texts(".node.current .name"), frontier: texts("#frontier td:first-child"),
    visible: texts(".node:not(.unseen) .name"), plan: texts(".arc.plan"), markup: texts("i"),
    title: texts("#frontier-title"),
  });
}
document.body.textContent = JSON.stringify(shown);
</script>"""

PLAN_DRIVER = """<script>
const shown = [], texts = (query) => [...document.querySelectorAll(query)].map(e => e.textContent);
const moves = ["#first", "#forward", "#forward", "#last", "#back", ".step .box", "#changes a"];
for (const query of moves) {
  document.querySelector(query).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  shown.push({
    heading: texts("#heading")[0], state: texts("#state p:not(.deleted)"), markup: texts("i"),
    needs: texts("#needs p"), done: texts(".done").length, critical: texts(".critical"),
  });
}
document.body.textContent = JSON.stringify(shown);
</script>"""


@pytest.fixture
def odd_task(tmp_path):
    arcs = [f"(arc {a} {b}) (= (length {a} {b}) 1)" for a, b in pairwise(ODD)]
    return write_task(
        tmp_path,
        (GRAPHS / "domain.pddl").read_text(),
        f"(define (problem p) (:domain graph) (:objects {' '.join(ODD)}) (:init (at {ODD[0]})"
        f"{' '.join(arcs)}) (:goal (at {ODD[-1]})) (:metric minimize (total-cost)))",
    )


def browse(page, driver=DRIVER):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("Chromium is not on PATH")
    page.write_text(page.read_text().replace("</body>", f"{driver}</body>"))
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    profile = f"--user-data-dir={page.parent / 'profile'}"
    ran = subprocess.run(
        [browser, "--headless", *offline, *as_root, profile, "--dump-dom", page.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"LD_PRELOAD": ""},  # it hangs under `make sanitize`'s runtime
    )
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", ran.stdout, re.DOTALL)[1]))


def test_the_page_steps_forward_and_back(tmp_path):
    plan(*REOPENING, "--graph", tmp_path / "g.html")
    shown = browse(tmp_path / "g.html")
    assert [each["current"] for each in shown] == [[f"(at {node})"] for node in "sbcacg"]
    assert shown[0]["frontier"] == ["(at b)", "(at a)"]
    assert shown[0]["visible"] == ["(at s)", "(at a)", "(at b)"]
    assert shown[2] == shown[4]
    assert shown[4]["plan"] == []
    assert sorted(shown[5]["plan"]) == ["(go a c)cost 1", "(go c g)cost 3", "(go s a)cost 1"]


@pytest.mark.parametrize("suffix", [".html", ".dot", ".mmd"])
def test_arcs_show_their_costs_unless_all_are_one(suffix, tmp_path):
    path, roads = tmp_path / f"g{suffix}", GRAPHS / "roads.pddl"
    lengths = re.findall(r"\(= \(length (\w+ \w+)\) ([\d.]+)\)", roads.read_text())
    plan(roads, "--search", "ucs", "--graph", path)
    labels = set(re.findall(LABEL, path.read_text()))
    assert len(labels) > 10 and labels <= set(lengths)
    plan(SUSSMAN, "--search", "ucs", "--graph", path)
    assert not re.search(r"cost \d", path.read_text())


def test_names_stay_text_in_the_page(odd_task, tmp_path):
    plan(*odd_task, "--graph", tmp_path / "g.html")
    last = browse(tmp_path / "g.html")[-1]
    assert last["visible"] == [f"(at {name})" for name in ODD]
    assert last["markup"] == []


def test_a_plans_page_steps_through_its_states_and_keeps_names_as_text(odd_task, tmp_path):
    plan("explain", *odd_task, "--graph", tmp_path / "g.html")
    shown = browse(tmp_path / "g.html", PLAN_DRIVER)
    taken = [0, 1, 2, 3, 2, 1, 2]
    assert [each["done"] for each in shown] == taken
    assert [each["state"] for each in shown] == [
        [f"(at {ODD[n]})", f"(total-cost) = {n}"] for n in taken
    ]
    assert shown[2]["heading"] == f"2. (go {ODD[1]} {ODD[2]})"
    assert shown[2]["needs"] == [f"(at {ODD[1]}) from 1"]
    assert not any(each["markup"] for each in shown)


def test_a_schedules_page_steps_through_its_starts_and_ends(tmp_path):
    steps = "0: (wind-clockwork) [3] 3.001: (shine) [10] 3.001: (sail ferry reef sea buoy) [4]"
    task = goalward.load(DOMAINS / "lighthouse" / "last-ferry.pddl")
    task.explain(
        f"{steps} 7.002: (sail ferry narrows buoy harbour) [3]\n", graph=tmp_path / "g.html"
    )
    page = tmp_path / "g.html"
    shown = browse(page, PLAN_DRIVER.replace(', ".step .box", "#changes a"', ""))
    assert [each["done"] for each in shown] == [0, 0, 1, 4, 3]
    assert ["(beam)" in each["state"] for each in shown] == [False] * 4 + [True]
    assert shown[0]["critical"] == ["1. (wind-clockwork)", "2. (shine)"]


def test_the_page_tells_a_change_that_only_helps(tmp_path):
    toggle = "(when (p) (not (p))) (when (not (p)) (p))"
    task = goalward.load(
        f"""(define (domain d) (:predicates (p) (q) (r))
          (:action a :effect (and (q) {toggle})) (:action b :effect (and (r) {toggle})))""",
        "(define (problem p) (:domain d) (:init) (:goal (and (q) (r) (not (p)))))",
    )
    task.explain(["(a)", "(b)"], graph=tmp_path / "g.html")
    driver = PLAN_DRIVER.replace("#needs p", "#changes p")
    assert "+ (p) helps 2" in browse(tmp_path / "g.html", driver)[1]["needs"]


@pytest.mark.parametrize("command", ["solve", "explain"])
def test_names_stay_text_in_graphviz(odd_task, tmp_path, command):
    if not shutil.which("dot"):
        pytest.skip("Graphviz's dot is not on PATH")
    plan(command, *odd_task, "--graph", tmp_path / "g.dot")
    svg = subprocess.run(["dot", "-Tsvg", tmp_path / "g.dot"], capture_output=True, check=True)
    texts = {text.text for text in ElementTree.fromstring(svg.stdout).iterfind(".//{*}text")}
    assert all(any(f"(at {name})" in text for text in texts) for name in ODD[command != "solve" :])


def test_a_plans_mermaid_has_its_order_and_no_markup(odd_task, tmp_path):
    plan("explain", *odd_task, "--graph", tmp_path / "g.mmd")
    text = (tmp_path / "g.mmd").read_text()
    assert re.findall(r"n(\d) -->.* n(\d)", text) == [("1", "2"), ("2", "3")]
    assert not re.search(r"[|&\\*_`$<]", "".join(re.findall('"(.*)"', text.replace("<br>", ""))))


def test_names_stay_text_in_mermaid(odd_task, tmp_path):
    goalward.solve(*odd_task, graph=tmp_path / "g.mmd")
    labels = re.findall(r'\("([^"<]*)<br>', (tmp_path / "g.mmd").read_text())
    assert not re.search(r"[|&\\*_`$]", "".join(labels))
    decoded = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]
    assert not re.search(r"\\n|\$\$", "".join(decoded))
    assert [label.replace("\u2060", "") for label in decoded] == [f"(at {name})" for name in ODD]


@pytest.mark.parametrize("words", [["relax"], ["audit"], ["solve", "--trace"], ["explain"]])
def test_names_stay_text_in_the_reports(odd_task, tmp_path, words):
    (tmp_path / "h.csv").write_text("".join(f"(at {name}),9\n" for name in ODD))
    table = [] if words[0] in ("relax", "explain") else ["--h-table", tmp_path / "h.csv"]
    text = plan(*words, *odd_task, *table).stdout
    assert all(f"(at {name})" in text for name in ODD)


def test_a_plan_that_goes_past_the_drawing_still_reaches_its_goal(tmp_path):
    ran = plan(SUSSMAN, "--search", "bfs", "--graph", tmp_path / "g.mmd", "--trace-limit", 1)
    assert "the graph stops after 1 step" in ran.stderr
    marked = re.findall(r'==>\|"(.*)"', (tmp_path / "g.mmd").read_text())
    assert marked == ["(unstack c a)", "5 more steps"]


def test_only_an_earlier_graph_is_replaced(tmp_path):
    path = tmp_path / "index.html"
    assert [plan(SUSSMAN, "--graph", path).exit_code for _ in range(2)] == [0, 0]
    path.write_text("mine")
    assert plan(SUSSMAN, "--graph", path).exit_code == 2
    assert path.read_text() == "mine"
    assert plan(SUSSMAN, "--graph", tmp_path / "g.png").exit_code == 2


def test_a_lazy_search_does_not_claim_that_its_frontier_comes_next(tmp_path):
    for engine in ("lazy", "greedy"):
        page = tmp_path / f"{engine}.html"
        printed = plan(SUSSMAN, "--search", engine, "--trace", "--graph", page).stdout
        title = browse(page)[0]["title"][0]
        assert ("edges wait" in printed) == ("edges wait" in title) == (engine == "lazy")
        assert ("next first" in title) == (engine == "greedy")


def test_the_page_shows_each_search_of_iterative_deepening_from_its_own_root(tmp_path):
    table = "--h-table", GRAPHS / "consistent.csv"
    plan(GRAPHS / "inconsistent.pddl", "--search=idastar", *table, "--graph", tmp_path / "g.html")
    shown = browse(tmp_path / "g.html")
    assert [each["current"] for each in shown] == [[f"(at {node})"] for node in "sbsasg"]
    assert [each["visible"].count("(at s)") for each in shown] == [1, 1, 2, 2, 2, 3]
    assert sorted(shown[5]["plan"]) == ["(go a c)cost 1", "(go c g)cost 3", "(go s a)cost 1"]
