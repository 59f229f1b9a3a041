# `make bench-suggest` always measures afresh. It counts processor time, so the races may run side by side.

RACES := $(foreach function,hartmann6 noisy-hartmann3 branin,$(addprefix $(STAGES)/suggest/$(function).,botorch suggest))
.PHONY: bench-suggest $(RACES)

$(RACES): tools
	PYTHON=$(call quote,$(python)) experiments/suggest/race.sh $(subst .,,$(suffix $@)) $(basename $(@F))

bench-suggest: $(RACES)
	awk 'NR == 1 || FNR > 1' $^ > $(RESULTS)/bench-suggest.tsv
	tail -n +2 $(RESULTS)/bench-suggest.tsv | sort -k 4,4g | awk -f experiments/suggest/summary.awk > $(RESULTS)/bench-suggest-summary.tsv
	expand -t 16 $(RESULTS)/bench-suggest-summary.tsv
