from pairrank.cli import run

run()
