# `make all`: every study, on every data set that can be had.

RESULTS ?= results
FIGURES ?= plots

# For the peers of `make bench`, `make suite` and `make arena`.
PYTHON ?= python3
python = $(call from_home,$(PYTHON))

include $(wildcard data/*.mk)
ALL_SETS ?= $(sort $(basename $(notdir $(wildcard data/*.mk))))
LARGE_SETS := $(foreach s,$(ALL_SETS),$(if $($s.url),$s))

TIMINGS := bench $(addprefix bench-,inputs peers threads scaling serving)

# A data set's file is in data/ if it is shipped, else in DATA_DIR, else among the downloads.
data_dir := $(call from_home,$(DATA_DIR))
if_there = $(if $(shell test -f $(call quote,$1) && echo yes),$1)
may_download := $(if $(call on,$(OFFLINE)),,$(filter all repeats $(TIMINGS),$(goals)))
download = $(if $(may_download),$(shell \
    experiments/lib/fetch.sh $(call quote,$($1.url)) $(BUILD)/data/$($1.file) $($1.member)))
locate = $(if $($1.url),$(or $(call if_there,$(data_dir)/$($1.file)),$(call if_there,$(BUILD)/data/$($1.file)),$(strip \
    $(download) $(call if_there,$(BUILD)/data/$($1.file)))),data/$($1.file))
$(foreach s,$(ALL_SETS),$(eval $s.path := $$(call locate,$s)))

SETS := $(foreach s,$(ALL_SETS),$(if $($s.path),$s))
SKIPPED := $(filter-out $(SETS),$(ALL_SETS))
how_to_supply = $1: put $($1.file) in DATA_DIR ($(data_dir)), or allow the download from $($1.url)
is_strict := $(call wants,all,$(call on,$(STRICT)))

ifneq ($(and $(SKIPPED),$(or $(call wants,repeats $(TIMINGS),yes),$(is_strict))),)
$(error data is missing. $(foreach s,$(SKIPPED),$(call how_to_supply,$s).))
endif

ifneq ($(and $(if $(has_trees),,yes),$(or $(call wants,repeats,yes),$(is_strict))),)
$(error $(no_trees))
endif

# Without XGBoost, a table carries over its committed rows about trees, if they are of this split.
keeps_trees = $(if $(has_trees),,$(is_default_split))
carry_trees = $(if $(keeps_trees),| carry $@ $1 'random-forest|xgboost.*')

STUDIES := scoreboard margins ridge-gp forecast probabilities calibration coverage all-rows
COMPARISONS := suite arena
include experiments/lib/dag.mk experiments/lib/prepare.mk experiments/scoreboard/models.mk
include $(STUDIES:%=experiments/%/rules.mk) experiments/bench/rules.mk experiments/suggest/rules.mk $(COMPARISONS:%=experiments/%/rules.mk)

# A comparison's fits are read only if it or one of its stages is a goal, so `make all` takes its
# tables as they are.
compared := $(strip $(foreach c,$(COMPARISONS),$(call wants,$c $(STAGES)/$c/%,$c)))
include $(if $(compared),experiments/lib/comparison.mk) $(compared:%=experiments/%/fits.mk)

$(RESULTS)/README.md: experiments/report.sh $(OUTPUTS) \
        $(wildcard $(RESULTS)/repeats-summary.tsv $(RESULTS)/bench*.tsv) \
        $(wildcard $(foreach c,$(COMPARISONS),$(RESULTS)/$c.tsv $(RESULTS)/$c-summary.tsv $(RESULTS)/$c-quantiles*.tsv))
	$< $(RESULTS) $(FIGURES) $(foreach s,$(ALL_SETS),$s $(call quote,$($s.title)))

all: tools $(RESULTS)/README.md
ifneq ($(SKIPPED),)
	@printf '%s\n' 'Skipped these data sets, and left their committed results alone:' \
	    $(foreach s,$(SKIPPED),$(call quote,  $(call how_to_supply,$s)))
endif
ifeq ($(has_trees),)
	@echo 'Without XGBoost, the tree models were not fitted. $(if $(keeps_trees),Their committed results are kept,The scoreboard has lost their rows).'
endif

checker = awk -v results=$(RESULTS) -f experiments/lib/rows.awk

check: | $(filter all,$(goals))
	@$(checker) -f experiments/lib/check.awk $(STUDIES:%=experiments/%/expected.tsv)
	@$(checker) -f experiments/lib/headlines.awk -v page=README.md experiments/headlines.tsv

study: tools
	@experiments/own-data/study.sh $(BUILD) $(SEED) $(TEST)
