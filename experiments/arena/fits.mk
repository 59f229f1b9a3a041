# From TabArena's tables to the arena's results.

include experiments/arena/models.mk
ARENA := $(STAGES)/arena
OPENML ?= https://www.openml.org/api/v1

# The method whose Elo is 1000.
ANCHOR := RF (default)

# Each row of the list becomes the variable listed.TABLE.
$(foreach row,$(shell tail -n +2 data/arena/tables.tsv | cut -f 1-5 | tr '\t' :), \
    $(foreach t,$(firstword $(subst :, ,$(row))),$(eval LISTED += $t)$(eval listed.$t := $(subst :, ,$(row)))))
listed_task = $(word 2,$(listed.$1))
listed_shape = $(wordlist 3,4,$(listed.$1))
listed_id = $(word 5,$(listed.$1))

OUR_ENTRIES := auto kernels effort-2 effort-3
ARENA_TABLES ?= $(LISTED)
ARENA_MODELS ?= $(OUR_ENTRIES) quantiles
$(call require_known,table,$(ARENA_TABLES),$(LISTED),arena)
$(call require_known,model,$(ARENA_MODELS),$(OUR_ENTRIES) catboost quantiles,arena)

# CatBoost also runs if PYTHON is given. It is there for its time, and is not rated.
ENTRIES := $(filter $(ARENA_MODELS) $(and $(has_python),$(filter-out quantiles,$(ARENA_MODELS)),catboost),$(OUR_ENTRIES) catboost)
RATED := $(filter $(OUR_ENTRIES),$(ENTRIES))
$(if $(ARENA_MODELS),,$(error ARENA_MODELS names no model))
$(call require_peers,$(filter catboost,$(ENTRIES)))

# A table is in DATA_DIR, in a folder `arena` inside or beside that, or else among the downloads.
downloaded = $(BUILD)/data/arena/$1.tsv.gz
find_table = $(or $(call if_there,$(data_dir)/$1.tsv.gz),$(call if_there,$(data_dir)/arena/$1.tsv.gz),$(call \
    if_there,$(data_dir)/../arena/$1.tsv.gz),$(call if_there,$(downloaded)))

# A server that does not answer is not asked again.
SERVER_IS_DOWN := 3
fetch_table = $(if $(call on,$(OFFLINE))$(is_server_down),,$(shell \
    experiments/arena/openml.sh $(call quote,$(OPENML)) $(listed_id) $(listed_shape) $(downloaded))$(eval \
    is_server_down := $(filter $(SERVER_IS_DOWN),$(.SHELLSTATUS)))$(call if_there,$(downloaded)))
$(foreach t,$(ARENA_TABLES),$(eval source.$t := $$(or $$(call find_table,$t),$$(call fetch_table,$t))))

PLAYED := $(strip $(foreach t,$(filter $(ARENA_TABLES),$(LISTED)),$(if $(source.$t),$t)))
UNPLAYED := $(filter-out $(PLAYED),$(ARENA_TABLES))
how_to_fetch = $1: put $1.tsv.gz in DATA_DIR ($(data_dir)), or allow the download of OpenML's task $(listed_id)
$(call refuse_skips,$(UNPLAYED),how_to_fetch)

# The same table in another folder is not fitted again.
$(PLAYED:%=$(BUILD)/sums/arena/%): $(BUILD)/sums/arena/%: FORCE
	@$(call note_checksum,$(source.$*))

$(PLAYED:%=$(ARENA)/%/split.tsv): $(ARENA)/%/split.tsv: $(BUILD)/sums/arena/%
	gzip -dc < $(call quote,$(source.$*)) | experiments/arena/shaped.awk $(call quote,$(source.$*)) $(call listed_shape,$*)

$(foreach table,$(PLAYED),$(call timed_fits,arena,$(call listed_task,$(table)),$(ENTRIES)))
$(foreach t,$(PLAYED),$(ENTRIES:%=$(ARENA)/$t/%.tsv)): private .SHELLFLAGS = --may-fail $(STAGES) $@

$(PLAYED:%=$(ARENA)/%.tsv): $(ARENA)/%.tsv: experiments/arena/score.sh $(scoring) $(call setting,ENTRIES)
	$< $(call listed_task,$*) $(ARENA)/$* $(ENTRIES) | label table $*

# Only a run on every table may replace the committed results.
standings := $(if $(filter-out $(PLAYED),$(LISTED))$(filter-out 0,$(SEED)),arena-partial,arena)

# The published errors have 7 digits, and ours can tie with them only at as many.
$(RESULTS)/$(standings).tsv: $(PLAYED:%=$(ARENA)/%.tsv) $(call setting,PLAYED)
	stack $(tables) | rounded 7

$(ARENA)/published.tsv: data/arena/published.tsv $(call uses) $(call setting,PLAYED)
	keep table '$(subst $(space),|,$(PLAYED))' < $<

$(RESULTS)/$(standings)-published.tsv: $(ARENA)/published.tsv $(ELO)
	$(ELO) '$(ANCHOR)' < $<

# Our entries join the published methods one at a time, so that none gains by beating another.
$(RATED:%=$(ARENA)/%.elo.tsv): $(ARENA)/%.elo.tsv: $(RESULTS)/$(standings).tsv $(ARENA)/published.tsv $(ELO) \
        $(call setting,standings)
	keep model $* < $< | pick table model=method error seconds | stack $(word 2,$^) - | $(ELO) '$(ANCHOR)' | keep method $*

$(RESULTS)/$(standings)-summary.tsv: experiments/arena/summary.awk $(RESULTS)/$(standings).tsv $(RATED:%=$(ARENA)/%.elo.tsv)
	awk -v processor=$(call quote,$(processor)) -f $^

include experiments/arena/quantiles.mk

arena: $(and $(PLAYED),$(ENTRIES),$(FIGURES)/$(standings).png) $(QUANTILE_RESULTS)
ifneq ($(QUANTILE_RESULTS),)
	@echo "The deciles' pinball loss, over CatBoost's, from $(firstword $(QUANTILE_RESULTS)):"
	@expand -t 16 $(firstword $(QUANTILE_RESULTS))
endif
ifneq ($(and $(PLAYED),$(ENTRIES)),)
	@echo 'Elo among the published methods, from $(RESULTS)/$(standings)-summary.tsv:'
	@pick model tables elo low high seconds time_ratio megabytes < $(RESULTS)/$(standings)-summary.tsv | expand -t 12
	@keep status failed < $(RESULTS)/$(standings).tsv | pick table model | \
	    sed -En '2,$$s,(.*)\t(.*),Warning: \2 failed on \1\, which counts as a loss; delete $(ARENA)/\1/\2.tsv to try again,p' >&2
	@keep status stopped < $(RESULTS)/$(standings).tsv | pick table | \
	    sed -n '2,$$s/.*/Note: CatBoost was stopped on &, so the ratios to its time are upper bounds./p'
endif
	@$(call tell_skips,$(UNPLAYED),how_to_fetch)
ifneq ($(standings),arena)
	@echo '$(RESULTS)/arena.tsv is left alone: it needs every table, and the default seed.'
endif
