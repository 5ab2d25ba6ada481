"""Runs the jobs that come on standard input, one JSON object a line, and answers each."""

import json
import sys


def serve(run):
    for line in sys.stdin:
        try:
            answer = {"result": run(json.loads(line))}
        except Exception as error:
            answer = {"error": describe(error)}
        print(json.dumps(answer, default=str), flush=True)


def describe(error):
    return f"{type(error).__name__}: {error}"


def failure(action):
    try:
        action()
    except Exception as error:
        return describe(error)
    raise AssertionError("It did not fail")
