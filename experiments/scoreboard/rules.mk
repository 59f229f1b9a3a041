# Fits and scores each data set's models. The other studies build on these fits.

listed_models = $(or $($1.models),$($($1.task).models) $(if $($1.sample),$($($1.task).full-models)))
can_run = $(or $(has_trees),$(if $(filter trees,$1),,yes))
models_of = $(strip $(foreach m,$(call listed_models,$1),$(if $(call can_run,$($($1.task).$m)),$m)))
sets_with = $(foreach s,$(or $2,$(SETS)),$(if $(filter $1,$(call models_of,$s)),$s))
model_files = $(foreach model,$(call models_of,$1),$(STAGES)/$1/models/$(model)$2)
$(foreach s,$(SETS),$(eval $s.fitted := $(call models_of,$s)))

# For a stage whose name starts with a model's.
model = $($(set).task).$(call part,1)
model_input = $(or $(reads.$(model)),z)
model_needs = $(call uses,$($(model))) $(call setting,$(model) reads.$(model))
report = $(@:.tsv=.report.tsv)
grid = $(if $(findstring $(comma),$($(model))),--grid $(@:.tsv=.grid.tsv))

FITS := $(foreach s,$(SETS),$(call model_files,$s,.tsv))

$(FITS): $(STAGES)/$$(set)/$$(model_input).tsv $$(model_needs) $(this_file) $$(if $$(wildcard $$(report)),,FORCE)
	$($(model)) --seed $(SEED) --report $(report) $(grid) $(call save,$(call part,1)) < $<

$(FITS:.tsv=.score.tsv): %.score.tsv: %.tsv $(call uses,score)
	kp score $(call task_of,$(set)) --ci < $< | attach $*.report.tsv

$(call each,$(RESULTS)/%/scoreboard.tsv,$(SETS)): $(RESULTS)/%/scoreboard.tsv: \
        $$(call model_files,$$*,.score.tsv) $(call setting,%.fitted)
	stack model $(tables) | keep metric 'auc|accuracy|macro_f1|rmse|mae|r2|coverage95' | pick model train_rows metric value low high | label dataset $* | rounded $(call carry_trees,model)

$(call each,$(RESULTS)/%/fits.tsv,$(SETS)): $(RESULTS)/%/fits.tsv: $$(call model_files,$$*,.tsv) $(call setting,%.fitted)
	stack model $(tables:.tsv=.report.tsv) | keep name 'cost|lambda|gamma|lengthscale|variance|noise|depth|trees|objective|log_likelihood.*|cv_.*' | rounded $(call carry_trees,model)

$(RESULTS)/scoreboard.tsv: $(call from_all_sets,scoreboard.tsv,$(ALL_SETS)) $(call setting,ALL_SETS)
	stack $(tables)

$(STAGES)/titles.tsv: $(this_file) $(call setting,ALL_SETS $(ALL_SETS:=.title) $(ALL_SETS:=.unit) $(ALL_SETS:=.task))
	printf '%s\t%s\t%s\t%s\n' dataset task title unit $(foreach s,$(ALL_SETS),$s $($s.task) $(call quote,$($s.title)) $(call quote,$($s.unit)))

$(FIGURES)/scoreboard.png: $(RESULTS)/scoreboard.tsv $(STAGES)/titles.tsv $(call plot,scoreboard)
	$(gnuplot)

SET_OUTPUTS += $(FIGURES)/scoreboard.png $(call each,$(RESULTS)/%/fits.tsv,$(SETS))
