"""Invented tables from many fields. Each function returns a file's text and the `Expected` graph."""

import random
from itertools import combinations
from typing import NamedTuple

import numpy as np

TABLES = {}
PEOPLE = [
    f"{first} {last}"
    for first in ("Ada", "Ben", "Cleo", "Dev", "Esi")
    for last in ("Moss", "Nagy", "Park", "Ruiz")
]


class Expected(NamedTuple):
    nodes: set[str]
    pairs: set[frozenset[str]] | None = None  # None for a table of points
    weights: str = "strength"


def register_table(make):
    name = make.__name__.removeprefix("make_")
    TABLES[name] = lambda: make(random.Random(name))
    return make


def format_table(header, rows, separator=","):
    lines = (
        separator.join(f'"{cell}"' if separator in str(cell) else str(cell) for cell in row) for row in rows
    )
    return "\n".join([header, *lines] if header else lines) + "\n"


def sample_pairs(rng, names, count):
    return [tuple(rng.sample(names, 2)) for _ in range(count)]


def from_pairs(pairs, nodes=(), weights="strength"):
    pairs = {frozenset(map(str, pair)) for pair in pairs}
    return Expected({*map(str, nodes)}.union(*pairs), pairs, weights)


def from_cells(cells, row_labels, column_labels):
    pairs = [(row_labels[row], column_labels[column]) for row, column in np.argwhere(cells)]
    return from_pairs(pairs, [*row_labels, *column_labels])


def sample_date(rng):
    return f"2023-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"


@register_table
def make_bank_transfers(rng):
    pairs = sample_pairs(rng, [f"DE{rng.randrange(10**8):08}" for _ in range(25)], 90)
    rows = [
        (9000 + row, sample_date(rng), *pair, round(rng.uniform(5, 900), 2), "EUR")
        for row, pair in enumerate(pairs)
    ]
    return format_table("txn_id,booked,debtor,creditor,amount,currency", rows), from_pairs(pairs)


@register_table
def make_football_results(rng):
    pairs = sample_pairs(
        rng, [f"{town} FC" for town in ["Ayr", "Bath", "Cork", "Derby", "Ely", "Fife", "Hull", "Leeds"]], 40
    )
    rows = [
        ("E0", sample_date(rng), *pair, rng.randint(0, 4), rng.randint(0, 4), rng.choice(PEOPLE))
        for pair in pairs
    ]
    return format_table("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,Referee", rows), from_pairs(pairs)


@register_table
def make_pollination_visits(rng):
    plants, insects = [f"Plantago sp{n}" for n in range(9)], [f"Bombus sp{n}" for n in range(12)]
    pairs = [(rng.choice(plants), rng.choice(insects)) for _ in range(60)]
    rows = [(rng.choice(["Meadow", "Ridge", "Fen"]), *pair, rng.randint(1, 9)) for pair in pairs]
    return format_table("site,plant,pollinator,visits", rows), from_pairs(pairs)


@register_table
def make_power_branches(rng):
    pairs = sorted({tuple(sorted(pair)) for pair in sample_pairs(rng, range(1, 31), 45)})
    rows = [(*pair, round(rng.random() / 9, 4), round(rng.random() / 3, 4), 0, 130, 1) for pair in pairs]
    return format_table("fbus\ttbus\tr\tx\tb\trateA\tstatus", rows, "\t"), from_pairs(pairs)


@register_table
def make_connectome(rng):
    pairs = sample_pairs(rng, [rng.randrange(10**17, 10**18) for _ in range(30)], 120)
    rows = [(*pair, rng.choice(["AL_L", "MB_R", "LO_L"]), rng.randint(5, 80), "ACH") for pair in pairs]
    return format_table("pre_root_id,post_root_id,neuropil,syn_count,nt_type", rows), from_pairs(pairs)


@register_table
def make_trade_flows(rng):
    codes = dict(
        zip(
            ["ARG", "BRA", "CHN", "DEU", "ESP", "FRA", "IND", "JPN", "NAM", "USA"],
            range(32, 900, 83),
            strict=False,
        )
    )
    pairs = sample_pairs(rng, [*codes], 50)
    rows = [(2021, codes[a], a, codes[b], b, rng.randrange(10**7)) for a, b in pairs]
    return format_table("Year,ReporterCode,ReporterISO,PartnerCode,PartnerISO,TradeValue", rows), from_pairs(
        pairs
    )


@register_table
def make_contact_tracing(rng):
    infector = {case: rng.randrange(1, case) if case > 3 else "" for case in range(1, 41)}
    rows = [
        (case, sample_date(rng), rng.randint(5, 80), rng.choice("FM"), by) for case, by in infector.items()
    ]
    return format_table("case_id,onset,age,sex,infected_by", rows), from_pairs(
        [pair for pair in infector.items() if pair[1]], infector
    )


@register_table
def make_pedigree(rng):
    parents = {calf: rng.sample(range(101, calf), 2) if calf > 106 else [0, 0] for calf in range(101, 141)}
    rows = [(calf, *pair, rng.choice("FM"), rng.randint(2010, 2020)) for calf, pair in parents.items()]
    pairs = [(calf, parent) for calf, pair in parents.items() for parent in pair if parent]
    return format_table("animal,sire,dam,sex,born", rows), from_pairs(pairs, parents)


@register_table
def make_movie_ratings(rng):
    pairs = sorted({(rng.randint(1, 20), rng.randint(1, 30)) for _ in range(150)})
    rows = [(*pair, rng.randint(1, 10) / 2, 964982703 + rng.randrange(10**7)) for pair in pairs]
    return format_table("userId,movieId,rating,timestamp", rows), from_pairs(
        [(f"user {user}", f"movie {movie}") for user, movie in pairs]
    )


@register_table
def make_network_flows(rng):
    pairs = sample_pairs(rng, [f"10.0.{rng.randint(0, 3)}.{host}" for host in range(2, 22)], 80)
    rows = [
        (1.7e9 + row * 1.5, a, rng.randint(40000, 60000), b, rng.choice([22, 80, 443]), "tcp")
        for row, (a, b) in enumerate(pairs)
    ]
    return format_table("ts\tid.orig_h\tid.orig_p\tid.resp_h\tid.resp_p\tproto", rows, "\t"), from_pairs(
        pairs
    )


@register_table
def make_online_form(rng):
    nominees = {name: rng.sample([other for other in PEOPLE if other != name], 3) for name in PEOPLE}
    rows = [
        (f"3/{n + 1}/2024 10:0{n % 10}:00", name, rng.choice(["7a", "7b"]), ", ".join(others))
        for n, (name, others) in enumerate(nominees.items())
    ]
    pairs = [(name, other) for name, others in nominees.items() for other in others]
    return format_table("Timestamp,What is your name?,Class,Who do you study with?", rows), from_pairs(pairs)


@register_table
def make_water_chemistry(rng):
    rows = [
        (
            f"W-{n:03}",
            rng.choice(["spring", "well"]),
            *(f"{rng.uniform(1, 90):.1f}".replace(".", ",") for _ in range(5)),
        )
        for n in range(40)
    ]
    return format_table("Probe;Quelle;Ca;Mg;Na;Cl;SO4", rows, ";"), Expected({row[0] for row in rows})


@register_table
def make_road_distances(rng):
    spots = np.array([[rng.uniform(0, 600), rng.uniform(0, 600)] for _ in PEOPLE[:10]])
    km = np.linalg.norm(spots[:, None] - spots, axis=2).round().astype(int)
    towns = ["Aachen", "Bonn", "Celle", "Dresden", "Erfurt", "Fulda", "Gera", "Halle", "Jena", "Kiel"]
    rows = [(town, *km[n, :n]) for n, town in enumerate(towns)]
    return format_table(",".join(["km", *towns]), rows), from_pairs(
        combinations(towns, 2), weights="distance"
    )


@register_table
def make_species_by_site(rng):
    counts = [[rng.choice([0, 0, 0, 1, 2, 7, 15]) for _ in range(9)] for _ in range(14)]
    rows = [(f"plot{n}", *row) for n, row in enumerate(counts)]
    species = [f"Carex.sp{n}" for n in range(9)]
    return format_table(",".join(["", *species]), rows), from_cells(counts, [row[0] for row in rows], species)


@register_table
def make_gene_correlations(rng):
    pairs = [*combinations([f"Gene{n}" for n in range(9)], 2)]
    rows = [
        (n + 1, *pair, round(rng.uniform(0.1, 1), 3), f"{rng.random() / 50:.2e}")
        for n, pair in enumerate(pairs)
    ]
    return format_table('"","Var1","Var2","cor","p"', rows), from_pairs(pairs)


@register_table
def make_knowledge_triples(rng):
    pairs = sample_pairs(rng, [f"/m/0{n}x{n % 7}" for n in range(30)], 70)
    return format_table(
        "", [(a, rng.choice(["/film/genre", "/people/spouse", "/award/won"]), b) for a, b in pairs], "\t"
    ), from_pairs(pairs)


@register_table
def make_package_dependencies(rng):
    pairs = sorted(
        {
            *sample_pairs(
                rng,
                [
                    f"lib-{word}"
                    for word in ["io", "net", "fs", "log", "ui", "db", "cli", "xml", "tls", "zip"]
                ],
                30,
            )
        }
    )
    rows = [
        (a, f"1.{len(a)}.0", b, f">={rng.randint(0, 3)}.{rng.randint(0, 9)}", rng.choice(["true", "false"]))
        for a, b in pairs
    ]
    return format_table("package,version,requires,constraint,optional", rows), from_pairs(pairs)


@register_table
def make_pipes(rng):
    pairs = [(f"J{n}", f"J{rng.randrange(n)}") for n in range(1, 25)]
    rows = [
        (f"P{n}", *pair, rng.randint(50, 900), rng.choice([100, 150]), "Open") for n, pair in enumerate(pairs)
    ]
    return format_table("ID  Node1  Node2  Length  Diameter  Status", rows, "  "), from_pairs(
        pairs, weights="distance"
    )


@register_table
def make_grooming_bouts(rng):
    pairs = sample_pairs(rng, ["AB", "CL", "DX", "FE", "GI", "HO", "JU", "KA"], 60)
    rows = [
        (
            sample_date(rng),
            f"{rng.randint(6, 17)}:{rng.randint(10, 59)}",
            rng.choice(["MK", "TS"]),
            a,
            "groom",
            b,
            rng.randint(5, 300),
        )
        for a, b in pairs
    ]
    return format_table("Date,Time,Observer,Actor,Behavior,Recipient,Seconds", rows), from_pairs(pairs)


@register_table
def make_board_seats(rng):
    pairs = sorted(
        {(rng.choice(PEOPLE), rng.choice([f"Firm {n}, Inc." for n in range(8)])) for _ in range(45)}
    )
    rows = [
        (*pair, rng.choice(["Chair", "Member"]), rng.randint(2001, 2012), rng.randint(2013, 2024))
        for pair in pairs
    ]
    return format_table("Director,Company,Position,From,To", rows), from_pairs(pairs)


def make_survey(rng, header, ids, minimum, maximum, separator=",", beside=lambda: ()):
    nominees = {
        one: rng.sample([two for two in ids if two != one], rng.randint(minimum, maximum)) for one in ids
    }
    rows = [(one, *beside(), *others, *[""] * (maximum - len(others))) for one, others in nominees.items()]
    return format_table(header, rows, separator), from_pairs(
        [(one, two) for one in ids for two in nominees[one]], ids
    )


@register_table
def make_numbered_questions(rng):
    return make_survey(rng, "ID;Alter;F3_1;F3_2;F3_3", range(1, 26), 1, 3, ";", lambda: [rng.randint(11, 13)])


@register_table
def make_seating_wishes(rng):
    return make_survey(rng, "Pupil,Wants to sit with,Would also like", PEOPLE, 2, 2)


@register_table
def make_two_picks(rng):
    return make_survey(rng, "student,pick1,pick2", range(1, 30), 2, 2)


@register_table
def make_dates_as_serial_numbers(rng):
    pairs = sample_pairs(rng, PEOPLE, 40)
    rows = [(*pair, rng.randint(44000, 44400), rng.randint(44500, 45000)) for pair in pairs]
    return format_table("Mentor,Mentee,Start,End", rows), from_pairs(pairs)


@register_table
def make_terms_by_quarter(rng):
    pairs = sample_pairs(rng, PEOPLE, 40)
    rows = [(*pair, *(f"Q{rng.randint(1, 4)} {rng.randint(2018, 2021)}" for _ in "12")) for pair in pairs]
    return format_table("Lead,Deputy,From,To", rows), from_pairs(pairs)


@register_table
def make_r_table_with_commas(rng):
    pairs = sample_pairs(rng, PEOPLE, 30)
    return format_table("from,to", [(3 + 4 * row, *pair) for row, pair in enumerate(pairs)]), from_pairs(
        pairs
    )


@register_table
def make_timed_contacts(rng):
    pairs = sample_pairs(rng, range(1, 40), 300)
    return format_table(
        "", [(20 * (row // 3 + 1), *pair) for row, pair in enumerate(pairs)], " "
    ), from_pairs(pairs)


@register_table
def make_alliance_dyads(rng):
    codes = [2, 20, 40, 70, 200, 210, 220, 255]
    rows = [(*pair, 1990, int(rng.random() < 0.3)) for pair in combinations(codes, 2)]
    return format_table("ccode1,ccode2,year,allied", rows), from_pairs(
        [row[:2] for row in rows if row[3]], codes
    )


@register_table
def make_grid_coordinates(rng):
    rows = [rng.sample(range(10_000, 90_000), 2) for _ in range(100)]
    return format_table("x,y", rows), Expected({*map(str, range(100))})


def sample_choices(rng, names, minimum, maximum):
    return {
        name: rng.sample([other for other in names if other != name], rng.randint(minimum, maximum))
        for name in names
    }


def from_choices(nominees):
    return from_pairs([(name, other) for name, others in nominees.items() for other in others], nominees)


def sample_symmetric(rng, count):
    upper = np.triu([[int(rng.random() < 0.35) for _ in range(count)] for _ in range(count)], 1)
    return upper + upper.T


@register_table
def make_survey_with_its_questions(rng):
    nominees = sample_choices(rng, PEOPLE, 3, 3)
    header = "StartDate,Q1,Q2_1,Q2_2,Q2_3,Q3\nStart Date,Who are you?,Whom? - 1,Whom? - 2,Whom? - 3,Age?"
    rows = [(sample_date(rng), name, *others, rng.randint(20, 60)) for name, others in nominees.items()]
    return format_table(header, rows), from_choices(nominees)


@register_table
def make_references_between_bars(rng):
    nominees = sample_choices(rng, [f"W{rng.randrange(10**6)}" for _ in range(25)], 1, 4)
    rows = [(paper, rng.randint(0, 300), "|".join(cited)) for paper, cited in nominees.items()]
    return format_table("id,cited_by_count,referenced_works", rows), from_choices(nominees)


@register_table
def make_lists_as_python_writes_them(rng):
    nominees = sample_choices(rng, PEOPLE, 1, 4)
    return format_table("user,follows", nominees.items()), from_choices(nominees)


@register_table
def make_authors_of_papers(rng):
    authors = {f"On topic {number}": rng.sample(PEOPLE, rng.randint(1, 4)) for number in range(30)}
    rows = [("; ".join(names), title, rng.randint(2010, 2023)) for title, names in authors.items()]
    return format_table("Authors,Title,Year", rows), from_choices(authors)


@register_table
def make_tasks_and_their_predecessors(rng):
    before = {task: rng.sample(range(1, task), min(task - 1, rng.randint(1, 2))) for task in range(1, 21)}
    rows = [(task, f"Step {task}", ";".join(map(str, others))) for task, others in before.items()]
    return format_table("ID,Task,Predecessors", rows), from_choices(before)


@register_table
def make_committee_rosters(rng):
    seats = {f"Board {number}": rng.sample(PEOPLE, rng.randint(3, 4)) for number in range(12)}
    rows = [(board, *members, "")[:5] for board, members in seats.items()]
    return format_table("Committee,Member 1,Member 2,Member 3,Member 4", rows), from_choices(seats)


@register_table
def make_firms_with_commas(rng):
    firms = [
        "Alder, Inc.",
        "Birch, Inc.",
        "Cedar",
        "Elm, Fir, Inc.",
        "Hazel, Inc.",
        "Larch, Inc.",
        "Oak, Inc.",
    ]
    pairs = [(person, rng.choice(firms)) for person in PEOPLE * 2]
    return format_table("director,company", pairs), from_pairs(pairs)


@register_table
def make_attendance_in_words(rng):
    answers = [[rng.choice(["Yes", "No"]) for _ in range(7)] for _ in PEOPLE]
    rows = [(name, rng.choice("FM"), *row) for name, row in zip(PEOPLE, answers, strict=True)]
    weeks = [f"Week {week}" for week in range(1, 8)]
    expected = from_cells(np.array(answers) == "Yes", PEOPLE, weeks)
    return format_table(",".join(["Name", "Sex", *weeks]), rows), expected


@register_table
def make_matrix_between_descriptions(rng):
    cells = sample_symmetric(rng, 12)
    rows = [
        (rng.choice("FM"), name, *row, rng.randint(5, 30)) for name, row in zip(PEOPLE, cells, strict=False)
    ]
    return format_table(",".join(["sex", "name", *PEOPLE[:12], "tenure"]), rows), from_cells(
        cells, PEOPLE[:12], PEOPLE[:12]
    )


@register_table
def make_distances_under_the_diagonal(rng):
    points = np.array([(rng.random(), rng.random()) for _ in range(10)])
    lengths = np.linalg.norm(points[:, None] - points, axis=2).round(3)
    rows = [(PEOPLE[row], *lengths[row, :row]) for row in range(1, 10)]
    return format_table(",".join(["", *PEOPLE[:9]]), rows), from_pairs(
        combinations(PEOPLE[:10], 2), weights="distance"
    )


@register_table
def make_correlations_with_stars(rng):
    values = np.corrcoef([[rng.random() + step for step in range(3)] for _ in range(7)])
    rows = [
        (name, *(f"{r:.3f}{'**' if r < 0.99 else ''}" for r in row))
        for name, row in zip(PEOPLE, values, strict=False)
    ]
    return format_table(",".join(["", *PEOPLE[:7]]), rows), from_pairs(combinations(PEOPLE[:7], 2))


@register_table
def make_unfamiliar_header(rng):
    pairs = sample_pairs(rng, PEOPLE, 12)
    return format_table("nadawca,odbiorca", pairs), from_pairs(pairs)


@register_table
def make_pivot_table(rng):
    nominees = sample_choices(rng, PEOPLE[:8], 3, 3)
    rows = [(name * (other == others[0]), other) for name, others in nominees.items() for other in others]
    return format_table("From,To", rows), from_choices(nominees)
