# The arena's models, as pipes from a split table. See ../lib/comparison.mk for what they may use.

arena.auto = $(gp_auto) --report $(fit).report.tsv
arena.kernels = $(arena.auto) --kernels-only
arena.effort-2 = $(arena.auto) --effort 2
arena.effort-3 = $(arena.auto) --effort 3

# At its defaults CatBoost would take many minutes on a few tables, so it is stopped after this long.
PEER_SECONDS ?= 60
arena.catboost = $(call peer,catboost) $(PEER_SECONDS)
