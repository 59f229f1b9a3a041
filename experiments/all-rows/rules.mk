# The GP with a length scale per feature, against tuned boosted trees.

RIVALS := gp-full xgboost-tuned
FULL_SETS := $(filter $(call sets_with,xgboost-tuned),$(call sets_with,gp-full))
ARD_SETS := $(call sets_with,gp-full)
CURVE_SETS := $(foreach s,$(FULL_SETS),$(if $($s.sample_rows),$s))

# The headline metric. Away from the scoreboard only it is wanted, so a GP can skip its sd.
headline := 'auc|rmse'
skip_sd = $(if $(filter gp,$($(command))),$(filter-out $($(command)),--mean-only))

$(call each,$(RESULTS)/%/versus.tsv,$(FULL_SETS)): $(RESULTS)/%/versus.tsv: \
        $(foreach m,$(RIVALS),$(STAGES)/%/models/$m.tsv) $(call uses,score) $(this_file)
	kp score $(call task_of,$*) --ci --against $(word 2,$^) < $< | keep metric 'auc|rmse|mae' | pick metric value=difference low high | rounded

$(call each,$(RESULTS)/%/lengthscales.tsv,$(ARD_SETS)): $(RESULTS)/%/lengthscales.tsv: $(STAGES)/%/models/gp-full.tsv $(this_file)
	keep name 'lengthscale:.*' < $(<:.tsv=.report.tsv) | sed '1s/.*/feature\tlengthscale/; s/^lengthscale://' | (read -r header; echo "$$header"; sort -t $$'\t' -k 2,2g) | rounded 3

$(call each,$(FIGURES)/lengthscales-%.png,$(ARD_SETS)): $(FIGURES)/lengthscales-%.png: \
        $(STAGES)/%/about.tsv $(RESULTS)/%/lengthscales.tsv $(call plot,lengthscales)
	$(gnuplot)

# Test error against train rows. The last point of each curve is the scoreboard's.

CURVE_ROWS := 500 1500 4500

define curve_point
$(STAGES)/$(set)/curve/$(model)_$(rows).tsv: $(STAGES)/$(set)/$(input).tsv $(fit_needs) $(call uses,split score)
	kp split --sample $(rows) --seed $(SEED) $(call stratify,$(set)) < $$< | $$($(command)) $(skip_sd) --seed $(SEED) | kp score $(call task_of,$(set)) --ci | label train_rows $(rows)
endef
$(foreach set,$(CURVE_SETS),$(foreach model,$(RIVALS),$(foreach rows,$(CURVE_ROWS),$(eval $(curve_point)))))

curve = $(foreach rows,$(CURVE_ROWS),$(STAGES)/%/curve/$1_$(rows).tsv) $(STAGES)/%/models/$1.score.tsv

$(call each,$(RESULTS)/%/learning-curve.tsv,$(CURVE_SETS)): $(RESULTS)/%/learning-curve.tsv: \
        $(call curve,gp-full) $(call curve,xgboost-tuned)
	stack model $(tables) | keep metric $(headline) | pick model train_rows metric value low high | rounded

$(call each,$(FIGURES)/learning-curve-%.png,$(CURVE_SETS)): $(FIGURES)/learning-curve-%.png: \
        $(STAGES)/%/about.tsv $(RESULTS)/%/learning-curve.tsv $(call plot,learning-curve)
	$(gnuplot)

OUTPUTS += $(call each,$(RESULTS)/%/versus.tsv,$(FULL_SETS)) $(call each,$(FIGURES)/lengthscales-%.png,$(ARD_SETS)) \
    $(call each,$(FIGURES)/learning-curve-%.png,$(CURVE_SETS))

# `make repeats`: the whole comparison again, tuning included, for each split seed.

REPEAT_SEEDS := 0 1 2 3 4 5 6 7 8 9
REPEATS :=
repeats = $(STAGES)/$(set)/repeats

define repeat_fit
$(repeats)/$(model)_$(seed).tsv: $(STAGES)/$(set)/table.tsv $(STAGES)/$(set)/checksum.tsv $(fit_needs) \
        $(call uses,split standardize) $(call setting,TEST)
	kp split --test $(TEST) --seed $(seed) $(call stratify,$(set)) < $$< | kp standardize --method $(input) | $$($(command)) $(skip_sd) | pick .y .set .pred
endef

define repeat_comparison
$(repeats)/versus_$(seed).tsv: $(repeats)/gp-full_$(seed).tsv $(repeats)/xgboost-tuned_$(seed).tsv $(call uses,score)
	experiments/all-rows/compare.sh $$(tables) | keep metric $(headline) | label seed $(seed) | label dataset $(set)

REPEATS += $(repeats)/versus_$(seed).tsv
endef

$(foreach set,$(FULL_SETS),$(foreach seed,$(REPEAT_SEEDS), \
    $(foreach model,$(RIVALS),$(eval $(repeat_fit))) $(eval $(repeat_comparison))))

# Only `make repeats` knows how to make these two, so that `make all` takes them as they are.
ifneq ($(filter repeats,$(goals)),)
$(RESULTS)/repeats.tsv: $(REPEATS)
	stack $(tables) | rounded

$(RESULTS)/repeats-summary.tsv: $(RESULTS)/repeats.tsv experiments/all-rows/summary.awk
	awk -v test=$(TEST) -f $(word 2,$^) $< | rounded 4

repeats: $(RESULTS)/repeats-summary.tsv
endif
