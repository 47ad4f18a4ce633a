# SPDX-License-Identifier: LGPL-2.1-only
"""Holds the manual to the program: its examples, its links and its JSON Schema."""

import json
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
SCHEMA = json.loads(Path("docs/schema.json").read_text())
BEFORE, AFTER = "examples/rt-before.dat", "examples/rt-after.dat"
MIX, LOST = "tests/traces/io-mix.dat", "tests/traces/lost-events.dat"


def run(command, folder=None):
    return subprocess.run(shlex.split(command), cwd=folder, capture_output=True, encoding="utf-8", check=False)


def validator(command):
    """For one command's document, so that it cannot pass as another's."""
    return jsonschema.Draft202012Validator({**SCHEMA, "anyOf": [{"$ref": f"#/$defs/{command}"}]})


class Manual(unittest.TestCase):
    def scratch_folder(self):
        """Examples may write files."""
        folder = self.enterContext(tempfile.TemporaryDirectory())
        for name in ["examples", "tests"]:
            Path(folder, name).symlink_to(Path(name).resolve())
        return folder

    def test_examples_print_what_they_show(self):
        examples = [
            example
            for page in PAGES
            for example in re.findall(r"^\$ (kslatency .*)\n((?:(?!```).*\n)*)", page.read_text(), re.M)
        ]
        self.assertGreater(len(examples), 4)
        for command, shown in examples:
            with self.subTest(command):
                printed = run(command, self.scratch_folder()).stdout.splitlines()
                for line in shown.splitlines():
                    if line.strip() != "...":
                        self.assertIn(line, printed)

    def test_commands_on_the_examples_succeed(self):
        commands = re.findall(r"^kslatency \w+ (?:examples|tests)/.*$", PAGES[0].read_text(), re.M)
        self.assertTrue(commands)
        for command in commands:
            self.assertEqual(run(command).returncode, 0, command)

    def test_links_lead_to_files(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")

    def test_exports_follow_the_schema(self):
        for arguments in [
            f"report {MIX} --histogram --top 3 --pair 'p: sched_switch(prev_pid) -> sys_exit(ret)'",
            f"report {LOST} --by cpu --task nobody",
            "report tests/traces/etm.data",
            f"explain {BEFORE} --metric wakeup,timer-wakeup",
            f"explain {MIX} --metric syscall,block,marker --top 30",
            f"compare {BEFORE} {AFTER} --metric wakeup,irq --budget 'irq.p99 < +1%'",
            f"check {BEFORE} --budget 'wakeup.p99 < 1us' --budget 'wakeup[nobody].max < 1s'",
            f"report {BEFORE} {AFTER} --metric wakeup",
            f"compare --before {BEFORE} {AFTER} --after {AFTER} -m irq -b 'irq.p99 < +1%'",
            f"events {LOST} --to 7.83",
            "events tests/traces/etm.data",
            f"info {LOST}",
            "info tests/traces/etm.data",
            "info tests/traces/sched.txt",
        ]:
            with self.subTest(arguments):
                document = json.loads(run(f"kslatency {arguments} --format json").stdout)
                validator(arguments.split()[0]).validate(document)

    def test_summaries_follow_the_schema(self):
        for trace in [MIX, LOST]:
            validator("summary").validate(json.loads(run(f"kslatency report {trace} -f summary").stdout))

    def test_the_schema_refuses_a_time_that_is_a_number(self):
        document = json.loads(run(f"kslatency report {BEFORE} -m cpu-busy -f json").stdout)
        document["metrics"]["cpu-busy"]["all"]["max_at"] = 12.97
        self.assertFalse(validator("report").is_valid(document))


unittest.main()
