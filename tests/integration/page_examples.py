"""Runs a page's examples in process, and compares what the playbooks would print with what the page shows.

The blocks are those of manual.py. A comment `<!-- given: a, b -->` arranges the cluster, and `applied` there applies
the last file. A page shows a command's whole output, or `...` and then only its summary and verdict, or `...` alone.
GOLDEN=rewrite replaces output that is out of date.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path

import yaml
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import describe
from ansible_collections.day2net.cluster.plugins.module_utils._topology.documents import read_layouts
from ansible_collections.day2net.cluster.plugins.plugin_utils._conclusions import Run
from ansible_collections.day2net.cluster.plugins.plugin_utils._csv_report import csv_report
from ansible_collections.day2net.cluster.plugins.plugin_utils._fabric_files import fabric_files, fabric_result
from ansible_collections.day2net.cluster.plugins.plugin_utils._outcome import combine
from ansible_collections.day2net.cluster.plugins.plugin_utils._verdict import preamble, verdict
from manual import COMMAND, FILE_NAME, NOT_SHOWN, edited, shows

STEP = re.compile(r"^```(\w*)\n(.*?)^```$|^<!-- given: ([^\n]*) -->$", re.MULTILINE | re.DOTALL)
CUT = "...\n"
# The module and the options that each playbook's role uses.
JOBS = {
    "apply": ("network", {}),
    "remove": ("network", {"state": "absent"}),
    "rollback": ("network", {"mode": "rollback"}),
    "heal": ("network", {"mode": "heal"}),
    "verify": ("network_info", {"only": []}),
    "fabric": ("fabric", {}),
    "history": ("history_info", {}),
}


class PageExamples:
    """`run` takes a module, `check_mode` and the options, and returns the module's result and its progress lines."""

    def __init__(self, run: Callable, arrangements: dict[str, Callable[[], None]] | None = None) -> None:
        self._run = run
        self._arrangements = {"applied": self._apply_last_file, **(arrangements or {})}
        self._files: dict[str, str | dict] = {}
        self._last_file = ""
        self._outdated: list[str] = []

    def check(self, page: Path) -> None:
        current = STEP.sub(self._step, page.read_text())
        if os.environ.get("GOLDEN") == "rewrite":
            page.write_text(current)
        else:
            assert not self._outdated, "\n".join([f"{page.name} is out of date. Use GOLDEN=rewrite.", *self._outdated])

    def _step(self, step: re.Match) -> str:
        language, text, given = step.groups()
        if given:
            for name in given.split(", "):
                self._arrangements[name]()
        elif language == "yaml" and (named := FILE_NAME.match(text)):
            self._last_file = named[1]
            self._files[self._last_file] = text
        elif language == "diff":
            self._files[self._last_file] = edited(self._files[self._last_file], text)
        elif language == "console":
            return f"```console\n{COMMAND.sub(self._command, text)}```"
        return step[0]

    def _apply_last_file(self) -> None:
        result, _progress = self._run("network", check_mode=False, **self._options([f"@{self._last_file}"]))
        assert result["ready"], result["msg"]

    def _command(self, found: re.Match) -> str:
        command, shown = found.groups()
        program, *arguments = shlex.split(command.replace("\\\n", ""))
        if program == "ansible-playbook":
            progress, conclusion = self._playbook(*arguments)
        elif program == "cat":
            progress, conclusion = "", self._files[arguments[0]]
        else:
            assert not shown, f"Nothing checks the output of {command}"
            return found[0]
        if shows(shown, progress + conclusion):
            return found[0]
        self._outdated.append(f"$ {command}\n{progress}{conclusion}")
        return f"$ {command}\n{CUT if shown.startswith(CUT) else progress}{conclusion}"

    def _playbook(self, playbook: str, *arguments: str) -> tuple[str, str]:
        """Return what is printed during the run, and what is printed at its end."""
        job, check_mode = playbook.removeprefix("day2net.cluster."), "--check" in arguments
        module, fixed = JOBS[job]
        options = self._options([word for word in arguments if not word.startswith("-")])
        result_file, report_file = options.pop("result_file", None), options.pop("report_file", None)
        if "approved" in options:
            options["approved"] = self._files[options["approved"]]
        if report_file:
            options["layouts"] = True

        result, said = self._run(module, check_mode=check_mode, **fixed, **options)
        if job == "fabric":
            result = self._with_files(result, options["output_dir"])

        run = Run(job, combine([result]), check_mode)
        if result_file:
            self._files[result_file] = run.outcome
        if report_file:
            self._files[report_file.replace(".html", ".csv")] = _text(
                csv_report(read_layouts(result["layouts"])).splitlines()
            )
        progress = [f"[localhost] {line}" for line in said]
        if not run.outcome["failed"]:
            progress += [f"[WARNING]: {describe(finding)}" for finding in result["findings"]]
        summary = ["[localhost]", *preamble(run).splitlines()] if preamble(run) else []
        return _text(progress), _text([*summary, *verdict(run, "localhost").splitlines()])

    def _with_files(self, result: dict, folder: str) -> dict:
        files, findings = fabric_files(result)
        self._files |= {f"{folder}/{name}": text for name, text in files.items()}
        return fabric_result(result, files, findings, folder, ())

    def _options(self, extra_variables: list[str]) -> dict:
        variables = {}
        for given in extra_variables:
            if given.startswith("@"):
                variables |= yaml.safe_load(self._files[given[1:]])
            else:
                name, value = given.split("=", 1)
                variables[name] = value
        return {name.removeprefix("day2net_"): value for name, value in variables.items()}


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines if not NOT_SHOWN.match(line))
