# `make bench` always measures afresh, and `make all` takes its tables as they are.

FLOORS := $(BUILD)/programs/experiments/bench/floors
SPAN := $(BUILD)/programs/experiments/bench/span
BENCH_INPUTS := $(foreach s,credit california,$(STAGES)/$s/z.tsv $(STAGES)/$s/z-sample.tsv)

# It is gp, on other threads.
$(SPAN): $(BUILD)/obj/tools/cmd/gp.o
$(SPAN): private libraries := $(BUILD)/obj/tools/cmd/gp.o $(LIBRARY) -Wl,--wrap=spotrf_ $(libraries)

bench: tools $(FLOORS) $(SPAN) $(VERSIONS) $(BENCH_INPUTS)
	$(if $(shell type -P mpicc),$(MAKE) tools MPI=1 BUILD=$(BUILD)/mpi)
	-$(MAKE) SUITE_TABLES='spam letter' PEERS= $(foreach t,spam letter,$(STAGES)/suite/$t/split.tsv)
	PYTHON=$(call quote,$(python)) experiments/bench/bench.sh $(BUILD) $(RESULTS)
	$(MAKE) bench-serving
	$(MAKE) $(FIGURES)/bench.png $(FIGURES)/scaling.png

.PHONY: bench-serving
bench-serving: tools $(STAGES)/california/split.tsv
	experiments/bench/serving.sh $(word 2,$^) $(RESULTS)/bench-serving.tsv

$(FIGURES)/bench.png: $(RESULTS)/bench.tsv $(call plot,bench)
	$(gnuplot)

$(FIGURES)/scaling.png: $(RESULTS)/bench-scaling.tsv $(call plot,scaling)
	$(gnuplot)

OUTPUTS += $(if $(wildcard $(RESULTS)/bench.tsv),$(FIGURES)/bench.png) \
    $(if $(wildcard $(RESULTS)/bench-scaling.tsv),$(FIGURES)/scaling.png)
