# `make arena`: the models on TabArena's tables, among its published results. The fits are in fits.mk.

ELO := $(BUILD)/programs/experiments/arena/elo

$(FIGURES)/arena.png $(FIGURES)/arena-partial.png: $(FIGURES)/%.png: \
        $(RESULTS)/%-summary.tsv $(RESULTS)/%-published.tsv $(call plot,arena)
	$(gnuplot)

OUTPUTS += $(if $(wildcard $(RESULTS)/arena.tsv),$(FIGURES)/arena.png)
