# From Debian's packages to the suite's results.

$(if $(has_trees),,$(error $(no_trees)))

# The fits are timed, so nothing runs beside them.
.NOTPARALLEL:

include $(wildcard data/suite/*.mk) experiments/suite/models.mk
SUITE := $(STAGES)/suite

# The peers run if PYTHON is given. Otherwise the ratios are to XGBoost.
PEERS := $(if $(filter file,$(origin PYTHON)),,catboost lightgbm)
SUITE_RIVALS := $(or $(PEERS),xgboost-tuned)
ifneq ($(PEERS),)
ifeq ($(shell $(python) -c 'import catboost, lightgbm, pandas, sklearn' && echo yes),)
$(error PYTHON=$(PYTHON) needs catboost, lightgbm, pandas and scikit-learn)
endif
endif

ALL_TABLES := $(sort $(basename $(notdir $(wildcard data/suite/*.mk))))
ALL_MODELS := auto blend gp-full xgboost-tuned
SUITE_TABLES ?= $(ALL_TABLES)
SUITE_MODELS ?= $(ALL_MODELS)
$(foreach t,$(filter-out $(ALL_TABLES),$(SUITE_TABLES)),$(error no table $t; the suite has $(ALL_TABLES)))
$(foreach m,$(filter-out $(ALL_MODELS),$(SUITE_MODELS)),$(error no model $m; the suite has $(ALL_MODELS)))

unpack = $(shell experiments/suite/unpack.sh $1 $(BUILD)/data $(call quote,$(data_dir)) $(if $(call on,$(OFFLINE)),,download))
$(foreach p,$(sort $(foreach t,$(SUITE_TABLES),$($t.package))),$(eval folder.$p := $(call unpack,$p)))

FOUND_TABLES := $(strip $(foreach t,$(SUITE_TABLES),$(if $(folder.$($t.package)),$t)))
SKIPPED_TABLES := $(filter-out $(FOUND_TABLES),$(SUITE_TABLES))
how_to_get = $1: put Debian's r-cran-$(shell tr A-Z a-z <<< $($1.package))_*.deb in DATA_DIR ($(data_dir)), or let apt-get download it

ifneq ($(and $(SKIPPED_TABLES),$(call on,$(STRICT))),)
$(error data is missing. $(foreach t,$(SKIPPED_TABLES),$(call how_to_get,$t).))
endif

# Any change to the library links every tool again. These fits are slow, so they depend on a tool's
# checksum, which is rewritten only when it differs.
runs = $(addprefix $(BUILD)/sums/,$(sort $(filter $(TOOLS),$1))) $(filter experiments/%,$1)

$(TOOLS:%=$(BUILD)/sums/%): $(BUILD)/sums/%: $(BIN)/% | $(BIN)/kp
	@mkdir -p $(@D) && sum=$$(sha256sum < $<) && { cmp -s - $@ <<< "$$sum" || echo "$$sum" > $@; }

define split_table
$(SUITE)/$(table)/table.tsv: experiments/suite/extract.R $(folder.$($(table).package))/DESCRIPTION \
        $(call setting,$(addprefix $(table).,package object target dropped))
	$$< $(folder.$($(table).package)) $($(table).object) $($(table).target) $($(table).dropped)

$(SUITE)/$(table)/checksum.tsv: $(SUITE)/$(table)/table.tsv $(call setting,$(table).sha256)
	checksum $(table) $($(table).sha256) < $$<

$(SUITE)/$(table)/split.tsv: $(SUITE)/$(table)/table.tsv $(SUITE)/$(table)/checksum.tsv $(call runs,split) \
        $(call setting,SEED TEST $(table).task)
	kp split --test $(TEST) --seed $(SEED) $(call stratify,$(table)) < $$<
endef
$(foreach table,$(FOUND_TABLES),$(eval $(split_table)))

# gp-full has no form for many classes.
models_for = $(filter-out $(if $(filter multiclass,$($1.task)),gp-full), \
    $(filter $(SUITE_MODELS) $(SUITE_RIVALS),$(ALL_MODELS) $(PEERS)))

define timed_fit
pipe.$(table).$(model) := $(strip $(suite.$(model)))
$(fit).tsv: private SHELL := experiments/suite/timed.sh
$(fit).tsv: $(SUITE)/$(table)/split.tsv $(call runs,$(suite.$(model))) $(call setting,pipe.$(table).$(model))
	< $$< $$(pipe.$(table).$(model))

$(SUITE)/$(table).tsv: $(fit).tsv
endef
$(foreach table,$(FOUND_TABLES),$(foreach model,$(call models_for,$(table)), \
    $(foreach fit,$(SUITE)/$(table)/$(model),$(eval $(timed_fit)))))

$(FOUND_TABLES:%=$(SUITE)/%.tsv): $(SUITE)/%.tsv: experiments/suite/compare.sh $(call uses,score) \
        $(call setting,SUITE_MODELS SUITE_RIVALS)
	$< $($*.task) $(SUITE)/$* '$(SUITE_RIVALS)' '$(call models_for,$*)' | label table $*

# Only the whole comparison may replace the committed one.
left_out := $(filter-out $(FOUND_TABLES),$(ALL_TABLES)) $(filter-out $(SUITE_MODELS),$(ALL_MODELS))
outcome := $(if $(and $(PEERS),$(is_default_split),$(if $(strip $(left_out)),,yes)),suite,suite-partial)
against := $(if $(PEERS),the better of CatBoost and LightGBM,xgboost-tuned)
by_task = $(foreach task,regress class multiclass,$(foreach t,$1,$(if $(filter $(task),$($t.task)),$t)))
processor := $(shell lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(shell env -u OMP_NUM_THREADS nproc) cores

$(RESULTS)/$(outcome).tsv: $(patsubst %,$(SUITE)/%.tsv,$(call by_task,$(FOUND_TABLES))) $(call setting,FOUND_TABLES)
	stack $(tables) | rounded

$(RESULTS)/$(outcome)-summary.tsv: $(RESULTS)/$(outcome).tsv experiments/suite/summary.awk
	awk -v against='$(against)' -v processor=$(call quote,$(processor)) -f $(word 2,$^) $< | rounded 4

suite: $(if $(FOUND_TABLES),$(FIGURES)/$(outcome).png)
ifneq ($(FOUND_TABLES),)
	@echo 'Ratios of error to $(against), from $(RESULTS)/$(outcome).tsv:'
	@pick model tables mean_ratio at_most_1 worst_ratio seconds < $(RESULTS)/$(outcome)-summary.tsv | expand -t 15
	@keep settings '.*at an edge' < $(RESULTS)/$(outcome).tsv | pick table settings | \
	    sed -En 's,(.*)\t(.*at an edge),Warning: xgboost-tuned picked \2; widen the grid in data/suite/\1.mk,p' >&2
endif
ifneq ($(SKIPPED_TABLES),)
	@printf '%s\n' 'Skipped these tables:' $(foreach t,$(SKIPPED_TABLES),$(call quote,  $(call how_to_get,$t)))
endif
ifneq ($(outcome),suite)
	@echo '$(RESULTS)/suite.tsv is left alone: it needs every table and model, the default split, and PYTHON for the peers.'
endif
