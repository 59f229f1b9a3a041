# From Debian's packages to the suite's results.

include $(wildcard data/suite/*.mk) experiments/suite/models.mk
SUITE := $(STAGES)/suite

# The peers run if PYTHON is given. Otherwise the ratios are to XGBoost, or in an update to the
# peers' committed errors.
is_update := $(call on,$(SUITE_UPDATE))
PEERS := $(if $(has_python),catboost lightgbm)
SUITE_RIVALS := $(or $(PEERS),$(if $(is_update),,xgboost-tuned))
$(call require_peers,$(PEERS))

ALL_TABLES := $(sort $(basename $(notdir $(wildcard data/suite/*.mk))))
ALL_MODELS := auto blend gp-full xgboost-tuned
SUITE_TABLES ?= $(ALL_TABLES)
SUITE_MODELS ?= $(ALL_MODELS)
$(call require_known,table,$(SUITE_TABLES),$(ALL_TABLES),suite)
$(call require_known,model,$(SUITE_MODELS),$(ALL_MODELS),suite)

unpack = $(shell experiments/suite/unpack.sh $1 $(BUILD)/data $(call quote,$(data_dir)) $(if $(call on,$(OFFLINE)),,download))
$(foreach p,$(sort $(foreach t,$(SUITE_TABLES),$($t.package))),$(eval folder.$p := $(call unpack,$p)))

FOUND_TABLES := $(strip $(foreach t,$(SUITE_TABLES),$(if $(folder.$($t.package)),$t)))
SKIPPED_TABLES := $(filter-out $(FOUND_TABLES),$(SUITE_TABLES))
how_to_get = $1: put Debian's r-cran-$(shell tr A-Z a-z <<< $($1.package))_*.deb in DATA_DIR ($(data_dir)), or let apt-get download it
$(call refuse_skips,$(SKIPPED_TABLES),how_to_get)

has_every_split := $(if $(filter-out $(FOUND_TABLES),$(ALL_TABLES)),,$(is_default_split))
$(if $(is_update),$(if $(has_every_split),,$(error SUITE_UPDATE needs every table, and the default split)))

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

$(foreach table,$(FOUND_TABLES),$(call timed_fits,suite,$($(table).task),$(call models_for,$(table))))

$(FOUND_TABLES:%=$(SUITE)/%.tsv): $(SUITE)/%.tsv: experiments/suite/compare.sh $(scoring) \
        $(call setting,SUITE_MODELS SUITE_RIVALS)
	$< $($*.task) $(SUITE)/$* '$(SUITE_RIVALS)' '$(call models_for,$*)' | label table $*

# Only the whole comparison may replace the committed one.
has_every_model := $(if $(filter-out $(SUITE_MODELS),$(ALL_MODELS)),,$(PEERS))
outcome := $(if $(and $(has_every_split),$(or $(has_every_model),$(is_update))),suite,suite-partial)
against := $(if $(PEERS)$(is_update),the better of CatBoost and LightGBM,xgboost-tuned)
by_task = $(foreach task,regress class multiclass,$(foreach t,$1,$(if $(filter $(task),$($t.task)),$t)))

$(RESULTS)/$(outcome).tsv: $(patsubst %,$(SUITE)/%.tsv,$(call by_task,$(FOUND_TABLES))) \
        experiments/suite/update.awk $(call setting,FOUND_TABLES is_update)
	stack $(tables) $(if $(is_update),| awk -f experiments/suite/update.awk - $@) | rounded

$(RESULTS)/$(outcome)-summary.tsv: $(RESULTS)/$(outcome).tsv experiments/suite/summary.awk
	awk -v against='$(against)' -v processor=$(call quote,$(processor)) -f $(word 2,$^) $< | rounded 4

suite: $(if $(FOUND_TABLES),$(FIGURES)/$(outcome).png)
ifneq ($(FOUND_TABLES),)
	@echo 'Ratios of error to $(against), from $(RESULTS)/$(outcome).tsv:'
	@pick model tables mean_ratio at_most_1 worst_ratio seconds < $(RESULTS)/$(outcome)-summary.tsv | expand -t 15
	@keep settings '.*at an edge' < $(RESULTS)/$(outcome).tsv | pick table settings | \
	    sed -En 's,(.*)\t(.*at an edge),Warning: xgboost-tuned picked \2; widen the grid in data/suite/\1.mk,p' >&2
endif
	@$(call tell_skips,$(SKIPPED_TABLES),how_to_get)
ifneq ($(outcome),suite)
	@echo '$(RESULTS)/suite.tsv is left alone: it needs every table and model, the default split, and PYTHON for the peers.'
endif
