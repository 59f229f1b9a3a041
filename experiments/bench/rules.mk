# `make bench` always measures afresh, and `make all` takes its tables as they are.

FLOORS := $(BUILD)/programs/experiments/bench/floors
SPAN := $(BUILD)/programs/experiments/bench/span
LOOPS := $(BUILD)/programs/experiments/bench/loops

# It is gp, on other threads.
$(SPAN): $(BUILD)/obj/tools/cmd/gp.o
$(SPAN): private libraries := $(BUILD)/obj/tools/cmd/gp.o $(LIBRARY) -Wl,--wrap=spotrf_ $(libraries)

BENCH_PARTS := $(addprefix bench-,peers threads scaling serving)
.PHONY: $(BENCH_PARTS) bench-inputs

# In turn, since each needs the machine to itself.
bench:
	$(foreach part,$(BENCH_PARTS),$(MAKE) $(part) &&) true

bench-inputs: tools $(foreach s,credit california,$(addprefix $(STAGES)/$s/,table.tsv split.tsv z.tsv z-sample.tsv))
	-$(MAKE) SUITE_TABLES='spam letter' PEERS= $(foreach t,spam letter,$(STAGES)/suite/$t/split.tsv)

bench-peers: bench-inputs $(FLOORS) $(VERSIONS)
	PYTHON=$(call quote,$(python)) experiments/bench/bench.sh $(BUILD) $(RESULTS)
	$(MAKE) $(FIGURES)/bench.png

bench-threads: bench-inputs $(SPAN) $(LOOPS)
	experiments/bench/threads.sh $(BUILD) $(RESULTS)

bench-scaling: bench-inputs
	$(if $(shell type -P mpicc),$(MAKE) tools MPI=1 BUILD=$(BUILD)/mpi)
	experiments/bench/scaling.sh $(BUILD) $(RESULTS)
	$(MAKE) $(FIGURES)/scaling.png

bench-serving: tools $(STAGES)/california/split.tsv
	experiments/bench/serving.sh $(word 2,$^) $(RESULTS)/bench-serving.tsv

$(FIGURES)/bench.png: $(RESULTS)/bench.tsv $(call plot,bench)
	$(gnuplot)

$(FIGURES)/scaling.png: $(RESULTS)/bench-scaling.tsv $(call plot,scaling)
	$(gnuplot)

OUTPUTS += $(if $(wildcard $(RESULTS)/bench.tsv),$(FIGURES)/bench.png) \
    $(if $(wildcard $(RESULTS)/bench-scaling.tsv),$(FIGURES)/scaling.png)
