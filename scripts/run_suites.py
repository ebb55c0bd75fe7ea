"""Runs the suites side by side, and counts their cases. Other options go to GoogleTest or pytest."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

BUILD = Path(__file__).resolve().parent.parent / "build"
TIME_LIMIT = "1200s"


@dataclass
class Outcome:
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def find_suites(build: Path) -> dict[str, list[str]]:
    listing = subprocess.check_output(["ctest", "--show-only=json-v1"], cwd=build)
    # CTest gives no command for a program that was not built. That must fail, and not be left out.
    return {test["name"]: test.get("command", ["false"]) for test in json.loads(listing)["tests"]}


def read_report(report: Path) -> Outcome:
    outcome = Outcome()
    for case in ElementTree.fromstring(report.read_text(errors="replace")).iter("testcase"):
        # pytest puts a case's parameter in brackets.
        name = f"{case.get('classname')}.{case.get('name')}".replace("[", "/").removesuffix("]")
        if case.find("failure") is not None or case.find("error") is not None:
            outcome.failed.append(name)
        elif case.find("skipped") is not None or case.get("status") == "notrun":
            outcome.skipped.append(name)
        else:
            outcome.passed += 1
    return outcome


def run_suite(report: Path, command: list[str], options: list[str], display: int | None) -> Outcome:
    name = report.stem
    report.unlink(missing_ok=True)
    is_pytest = "pytest" in command
    own_options = [word for word in options if word.startswith("--gtest") != is_pytest]
    # Under Wine, GoogleTest takes a path with no drive for a relative one.
    report_option = f"--junitxml={report}" if is_pytest else f"--gtest_output=xml:{os.path.relpath(report)}"
    command = ["timeout", "--kill-after=10", TIME_LIMIT, *command, *own_options, report_option]
    environment = dict(os.environ)
    if display is not None:
        # A server for each program, so that one's clicks do not reach another's window.
        # A server that resets when its last window closes refuses the next one for a moment.
        screen = "--server-args=-screen 0 1920x1080x24 -noreset"
        command = ["xvfb-run", f"--server-num={display}", "--auto-servernum", screen, *command]
        environment.pop("WAYLAND_DISPLAY", None)
    start = time.monotonic()
    run = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )

    outcome = read_report(report) if report.exists() else Outcome()
    if (run.returncode != 0 or not report.exists()) and not outcome.failed:
        outcome.failed.append(f"test-{name}, which ended early or with status {run.returncode}")
    output = run.stdout.decode(errors="replace") if outcome.failed else ""
    verdict = "FAILED" if outcome.failed else "ok"
    print(f"{output}test-{name}: {verdict} in {time.monotonic() - start:.0f} s", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test", description=__doc__)
    parser.add_argument("suites", nargs="*", help="only these, each named as its folder of tests/")
    parser.add_argument("--build", type=Path, default=BUILD, help="another build folder")
    parser.add_argument("--own-display", action="store_true", help="use this display and its GPU, not Xvfb")
    options, others = parser.parse_known_args()
    suites, results = find_suites(options.build), options.build / "test-results"
    if unknown := set(options.suites) - set(suites):
        parser.error(f"there is no suite {', '.join(sorted(unknown))}")

    results.mkdir(exist_ok=True)
    # That one takes as long as all the others, so it starts first.
    names = sorted(options.suites or suites, key=lambda name: name != "render")
    with ThreadPoolExecutor(1 if options.own_display else len(os.sched_getaffinity(0))) as pool:
        runs = [
            pool.submit(
                run_suite,
                results / f"{name}.xml",
                suites[name],
                others,
                None if options.own_display else 200 + 10 * i,
            )
            for i, name in enumerate(names)
        ]
    outcomes = [run.result() for run in runs]

    skipped = [name for outcome in outcomes for name in outcome.skipped]
    failed = [name for outcome in outcomes for name in outcome.failed]
    passed = sum(outcome.passed for outcome in outcomes)
    # A case that runs on each device ends in /DEVICE, and is listed with the rest of its group.
    groups = Counter(
        f"{name.split('.')[0]}.*/{name.split('/')[-1].split('-')[0]}" if "/" in name else name
        for name in skipped
    )
    for group, count in groups.items():
        print(f"skipped: {group} ({count})")
    for name in failed:
        print(f"FAILED: {name}")
    summary = f"{passed} passed, {len(failed)} failed, {len(skipped)} skipped"
    (results / "summary.txt").write_text(summary + "\n")
    print(summary)
    return 1 if failed or passed == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
