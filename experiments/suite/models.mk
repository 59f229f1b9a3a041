# The suite's models, as pipes from a split table. Each is expanded for one `table`, and with `fit`
# as its stage's name less .tsv. A fit is made again when its pipe changes.

has_classes = $(filter-out regress,$($(table).task))
gp_auto = kp gp --kernel auto $(if $(has_classes),--classify) --seed $(SEED)
boosted = kp trees --loss $(if $(has_classes),logistic,squared) --row-share 0.8 --column-share 0.7 --seed $(SEED)

suite.auto = kp encode --mark-missing | $(gp_auto) --report $(fit).report.tsv

suite.blend = kp encode --mark-missing | $(gp_auto) --cv 3 --as gp | \
    $(boosted) --rate 0.05 --depth 6 --trees 400 --cv 3 --as trees | kp blend

# The scoreboard's model of that name, on the scaling that it reads there.
suite.gp-full = $(if $($(table).sample),kp split --sample $($(table).sample) --seed $(SEED) |) kp encode | \
    kp standardize $(if $(has_classes),--method rank) | $($($(table).task).gp-full) $($(table).gp-full) \
    --seed $(SEED) --report $(fit).report.tsv

suite.xgboost-tuned = kp encode --mark-missing | $(boosted) --rate 0.1 $($(table).grid) --cv 3 \
    --grid $(fit).grid.tsv --report $(fit).report.tsv

peer = $(python) experiments/suite/boosters.py $1 $(if $(has_classes),class,regress) $(fit).report.tsv
suite.catboost = $(call peer,catboost)
suite.lightgbm = $(call peer,lightgbm)
