"""Running experiments.

``simulate`` takes the request, with ``adapters`` for the forms that agents come in, and ``memory``
to refuse what would not fit. It makes one of ``jobs`` for each agent, which ``compiling`` may give
a compiled loop. ``parallel`` hands out their ``blocks`` of runs, and ``progress`` draws the bar.
``loop`` plays a block, and notes the ``metrics`` in a ``tally``. ``independence`` looks for runs
that learn from each other.

``results`` makes ``tables`` and ``intervals`` from the tallies. ``sweeps``, ``identification``,
``explorers``, ``watching`` and ``games`` are experiments of other kinds, built on the same loop.
"""
