"""`python -m pairrank.pipeline.choose NAME=VALUE...` sets params for a make target, and keeps the comments."""

import sys

from ruamel.yaml import YAML

from pairrank.pipeline.run import PARAMS


def choose(assignments: list[str]) -> None:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 200
    params = yaml.load(PARAMS)
    wanted = {}
    for assignment in assignments:
        name, _, value = assignment.partition("=")
        wanted[name] = yaml.load(value) if isinstance(params[name], list) else value or None
    if any(params[name] != value for name, value in wanted.items()):
        params.update(wanted)
        yaml.dump(params, PARAMS)


if __name__ == "__main__":
    choose(sys.argv[1:])
