# The suite's models, as pipes from a split table. See ../lib/comparison.mk for what they may use.

boosted = kp trees --loss $(if $(has_classes),logistic,squared) --row-share 0.8 --column-share 0.7 --seed $(SEED)

suite.auto = $(gp_auto) --report $(fit).report.tsv

suite.blend = $(gp_auto) --cv 3 --as gp | kp encode --mark-missing | \
    $(boosted) --rate 0.05 --depth 6 --trees 400 --cv 3 --as trees | kp blend

# The scoreboard's model of that name, on the scaling that it reads there.
suite.gp-full = $(if $($(table).sample),kp split --sample $($(table).sample) --seed $(SEED) |) kp encode | \
    kp standardize $(if $(has_classes),--method rank) | $($(task).gp-full) $($(table).gp-full) \
    --seed $(SEED) --report $(fit).report.tsv

suite.xgboost-tuned = kp encode --mark-missing | $(boosted) --rate 0.1 $($(table).grid) --cv 3 \
    --grid $(fit).grid.tsv --report $(fit).report.tsv

suite.catboost = $(call peer,catboost)
suite.lightgbm = $(call peer,lightgbm)
