# The deciles of `auto` on the arena's tables of values, against those of CatBoost's MultiQuantile.

QUANTILES := $(STAGES)/quantiles
PEER_PINBALL := data/arena/multiquantile.tsv
OF_VALUES := $(if $(filter quantiles,$(ARENA_MODELS)),$(foreach t,$(PLAYED),$(if $(filter regress,$(call listed_task,$t)),$t)))
OF_VALUES := $(strip $(OF_VALUES))
QUANTILE_RESULTS := $(if $(OF_VALUES),$(RESULTS)/$(standings)-quantiles-summary.tsv)

$(OF_VALUES:%=$(QUANTILES)/%/split.tsv): $(QUANTILES)/%/split.tsv: $(ARENA)/%/split.tsv
	cat $<

$(foreach table,$(OF_VALUES),$(call timed_fits,quantiles,regress,auto))

$(OF_VALUES:%=$(QUANTILES)/%.tsv): $(QUANTILES)/%.tsv: experiments/arena/quantiles.sh $(PEER_PINBALL) $(scoring)
	$< $(QUANTILES)/$* "$$(keep table $* < $(PEER_PINBALL) | pick pinball | tail -n +2)" | label table $*

$(RESULTS)/$(standings)-quantiles.tsv: $(OF_VALUES:%=$(QUANTILES)/%.tsv) $(call setting,OF_VALUES)
	stack $(tables) | rounded

$(RESULTS)/$(standings)-quantiles-summary.tsv: experiments/arena/quantiles.awk $(RESULTS)/$(standings)-quantiles.tsv
	awk -f $^
