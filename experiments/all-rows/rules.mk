# The GP with a length scale per feature, against tuned boosted trees.

RIVALS := gp-full xgboost-tuned
FULL_SETS := $(filter $(call sets_with,xgboost-tuned),$(call sets_with,gp-full))
ARD_SETS := $(call sets_with,gp-full)
CURVE_SETS := $(foreach s,$(FULL_SETS),$(if $($s.sample_rows),$s))

# The headline metric. Away from the scoreboard only it is wanted, so a GP can skip its sd.
headline := 'auc|rmse'
quick_model = $($(model)) $(if $(filter gp,$($(model))),$(filter-out $($(model)),--mean-only))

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
curve_points = $(foreach m,$(RIVALS),$(CURVE_ROWS:%=$(STAGES)/$1/curve/$m_%.tsv) $(STAGES)/$1/models/$m.score.tsv)

$(filter-out %.score.tsv,$(foreach s,$(CURVE_SETS),$(call curve_points,$s))): \
        $(STAGES)/$$(set)/$$(model_input).tsv $$(model_needs) $(call uses,split score) $(this_file)
	kp split --sample $(call part,2) --seed $(SEED) $(stratify) < $< | $(quick_model) --seed $(SEED) | kp score $(call task_of,$(set)) --ci | label train_rows $(call part,2)

$(call each,$(RESULTS)/%/learning-curve.tsv,$(CURVE_SETS)): $(RESULTS)/%/learning-curve.tsv: $$(call curve_points,$$*)
	stack model $(tables) | keep metric $(headline) | pick model train_rows metric value low high | rounded

$(call each,$(FIGURES)/learning-curve-%.png,$(CURVE_SETS)): $(FIGURES)/learning-curve-%.png: \
        $(STAGES)/%/about.tsv $(RESULTS)/%/learning-curve.tsv $(call plot,learning-curve)
	$(gnuplot)

SET_OUTPUTS += $(call each,$(RESULTS)/%/versus.tsv,$(FULL_SETS)) $(call each,$(FIGURES)/lengthscales-%.png,$(ARD_SETS)) \
    $(call each,$(FIGURES)/learning-curve-%.png,$(CURVE_SETS))

# `make repeats`: the whole comparison again, tuning included, for each split seed.

REPEAT_SEEDS := 0 1 2 3 4 5 6 7 8 9
repeats_of = $(foreach s,$(FULL_SETS),$(foreach m,$1,$(REPEAT_SEEDS:%=$(STAGES)/$s/repeats/$m_%.tsv)))

$(call repeats_of,$(RIVALS)): $(STAGES)/$$(set)/table.tsv $(STAGES)/$$(set)/checksum.tsv $$(model_needs) \
        $(call uses,split standardize) $(call setting,TEST)
	kp split --test $(TEST) --seed $(call part,2) $(stratify) < $< | kp standardize --method $(model_input) | $(quick_model) | pick .y .set .pred

$(call repeats_of,versus): $$(@D)/gp-full_$$(call part,2).tsv $$(@D)/xgboost-tuned_$$(call part,2).tsv $(call uses,score)
	experiments/all-rows/compare.sh $(tables) | keep metric $(headline) | label seed $(call part,2) | label dataset $(set)

# Only `make repeats` knows how to make these two, so that `make all` takes them as they are.
ifneq ($(filter repeats,$(goals)),)
$(RESULTS)/repeats.tsv: $(call repeats_of,versus)
	stack $(tables) | rounded

$(RESULTS)/repeats-summary.tsv: $(RESULTS)/repeats.tsv experiments/all-rows/summary.awk
	awk -v test=$(TEST) -f $(word 2,$^) $< | rounded 4

repeats: $(RESULTS)/repeats-summary.tsv
endif
