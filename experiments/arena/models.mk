# The arena's models, as pipes from a split table. See ../lib/comparison.mk for what they may use.

arena.auto = $(gp_auto) --report $(fit).report.tsv
arena.kernels = $(arena.auto) --kernels-only
arena.effort-2 = $(arena.auto) --effort 2
arena.effort-3 = $(arena.auto) --effort 3

# This one is for the tables of values, and is judged by its deciles.
quantiles.auto = $(gp_auto) --cv 5 | kp conformal --quantiles 0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9

# At its defaults CatBoost would take many minutes on a few tables, so it is stopped after this long.
PEER_SECONDS ?= 60
arena.catboost = $(call peer,catboost) $(PEER_SECONDS)
