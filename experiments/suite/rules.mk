# `make suite`: the models on real tables from Debian's R packages. The rules for the fits are read
# only if the suite or one of its stages is a goal, so `make all` takes its tables as they are.

$(FIGURES)/suite.png $(FIGURES)/suite-partial.png: $(FIGURES)/%.png: \
        $(RESULTS)/%.tsv $(RESULTS)/%-summary.tsv $(call plot,suite)
	$(gnuplot)

OUTPUTS += $(if $(wildcard $(RESULTS)/suite.tsv),$(FIGURES)/suite.png)

ifneq ($(filter suite $(STAGES)/suite/%,$(goals)),)
include experiments/suite/fits.mk
endif
