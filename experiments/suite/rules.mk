# `make suite`: the models on real tables from Debian's R packages. The fits are in fits.mk.

$(FIGURES)/suite.png $(FIGURES)/suite-partial.png: $(FIGURES)/%.png: \
        $(RESULTS)/%.tsv $(RESULTS)/%-summary.tsv $(call plot,suite)
	$(gnuplot)

OUTPUTS += $(if $(wildcard $(RESULTS)/suite.tsv),$(FIGURES)/suite.png)
