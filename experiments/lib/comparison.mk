# What `make suite` and `make arena` share: timed fits of several models to each of many tables.

$(if $(has_trees),,$(error $(no_trees)))

# The fits are timed, so nothing runs beside them.
.NOTPARALLEL:

processor := $(shell lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(shell env -u OMP_NUM_THREADS nproc) cores
has_python := $(if $(filter file,$(origin PYTHON)),,yes)

# $(call require_peers,PEERS) and $(call require_known,NOUN,CHOSEN,KNOWN,COMPARISON) stop Make at a bad setting.
require_peers = $(if $1,$(if $(shell $(python) -c '$(foreach p,$1 pandas sklearn,import $p;)' && echo yes),, \
    $(error PYTHON=$(PYTHON) needs $(1:%=%,) pandas and scikit-learn)))
require_known = $(foreach name,$(filter-out $3,$2),$(error no $1 $(name); the $4 has $3))

# Each takes the tables that cannot be had, and the name of a function that says how to get one.
refuse_skips = $(if $(and $1,$(call on,$(STRICT))),$(error data is missing. $(foreach t,$1,$(call $2,$t).)))
tell_skips = $(if $1,printf '%s\n' 'Skipped these tables:' $(foreach t,$1,$(call quote,  $(call $2,$t))))

# The fits are slow, so they depend on checksums, which are rewritten only when they differ. Any
# change to the library links every tool again, but few change its bytes.
note_checksum = mkdir -p $(@D) && sum=$$(sha256sum < $(call quote,$1)) && { cmp -s - $@ <<< "$$sum" || echo "$$sum" > $@; }
runs = $(addprefix $(BUILD)/sums/,$(sort $(filter $(TOOLS),$1))) $(filter experiments/%,$1)

$(TOOLS:%=$(BUILD)/sums/%): $(BUILD)/sums/%: $(BIN)/% | $(BIN)/kp
	@$(call note_checksum,$<)

# A model is a pipe from a split table, in the variable COMPARISON.MODEL. It is expanded for one
# `table` and its `task`, and with `fit` as its stage's name less .tsv. These are parts of such pipes.
has_classes = $(filter-out regress,$(task))
gp_auto = kp gp --kernel auto $(if $(has_classes),--classify) --seed $(SEED)
peer = $(python) experiments/lib/boosters.py $1 $(if $(has_classes),class,regress) $(fit).report.tsv

define timed_fit
pipe.$1.$(table).$(model) := $(strip $($1.$(model)))
$(fit).tsv: private SHELL := experiments/lib/timed.sh
$(fit).tsv: $(dir $(fit))split.tsv $(call runs,$($1.$(model))) $(call setting,pipe.$1.$(table).$(model))
	< $$< $$(pipe.$1.$(table).$(model))

$(STAGES)/$1/$(table).tsv: $(fit).tsv
endef

# $(call timed_fits,COMPARISON,TASK,MODELS): the rules that fit those models to `table`.
timed_fits = $(foreach task,$2,$(foreach model,$3,$(foreach fit,$(STAGES)/$1/$(table)/$(model),$(eval $(timed_fit)))))

# The prerequisites of a script that scores the fits.
scoring := experiments/lib/scoring.sh $(call uses,score)
