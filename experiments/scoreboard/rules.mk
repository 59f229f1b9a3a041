# Fits and scores each data set's models. The other studies build on these fits.

listed_models = $($($1.task).models) $(if $($1.sample),$($($1.task).full-models)) gp-auto
can_run = $(or $(has_trees),$(if $(filter trees,$1),,yes))
models_of = $(strip $(foreach m,$(call listed_models,$1),$(if $(call can_run,$($($1.task).$m)),$m)))
sets_with = $(foreach s,$(or $2,$(SETS)),$(if $(filter $1,$(call models_of,$s)),$s))

# For the rules of one `set` and `model`: the variable that holds the model's command, the table
# that it reads, and what a fit depends on.
command = $($(set).task).$(model)
input = $(or $(reads.$(command)),z)
fit_needs = $(call uses,$($(command))) $(call setting,$(command) reads.$(command)) $(this_file)

# A fit is made again if its report is gone. A command with a list in it also writes its grid.
fit = $(STAGES)/$(set)/models/$(model)
lost_report = $(if $(wildcard $(fit).report.tsv),,FORCE)
grid = $(if $(findstring $(comma),$($(command))),--grid $(fit).grid.tsv)

define fit_and_score
$(fit).tsv: $(STAGES)/$(set)/$(input).tsv $(fit_needs) $(lost_report)
	$$($(command)) --seed $(SEED) --report $(fit).report.tsv $(grid) < $$<

$(fit).score.tsv: $(fit).tsv $(call uses,score)
	kp score $(call task_of,$(set)) --ci < $$< | attach $(fit).report.tsv

$(RESULTS)/$(set)/scoreboard.tsv: $(fit).score.tsv
$(RESULTS)/$(set)/fits.tsv: $(fit).tsv
endef
$(foreach set,$(SETS),$(foreach model,$(call models_of,$(set)),$(eval $(fit_and_score))))

# A data set's tables are made again when its list of models changes.
$(foreach set,$(SETS),$(eval $(set).fitted := $(call models_of,$(set))))

$(call each,$(RESULTS)/%/scoreboard.tsv,$(SETS)): $(RESULTS)/%/scoreboard.tsv: $(call setting,%.fitted)
	stack model $(tables) | keep metric 'auc|accuracy|rmse|mae|r2|coverage95' | pick model train_rows metric value low high | label dataset $* | rounded $(call carry_trees,model)

$(call each,$(RESULTS)/%/fits.tsv,$(SETS)): $(RESULTS)/%/fits.tsv: $(call setting,%.fitted)
	stack model $(tables:.tsv=.report.tsv) | keep name 'cost|lambda|gamma|lengthscale|variance|noise|depth|trees|objective|log_likelihood.*|cv_.*' | rounded $(call carry_trees,model)

$(RESULTS)/scoreboard.tsv: $(call from_all_sets,scoreboard.tsv,$(ALL_SETS)) $(call setting,ALL_SETS)
	stack $(tables)

$(STAGES)/titles.tsv: $(this_file) $(call setting,ALL_SETS $(ALL_SETS:=.title) $(ALL_SETS:=.unit) $(ALL_SETS:=.task))
	printf '%s\t%s\t%s\t%s\n' dataset task title unit $(foreach s,$(ALL_SETS),$s $($s.task) $(call quote,$($s.title)) $(call quote,$($s.unit)))

$(FIGURES)/scoreboard.png: $(RESULTS)/scoreboard.tsv $(STAGES)/titles.tsv $(call plot,scoreboard)
	$(gnuplot)

OUTPUTS += $(FIGURES)/scoreboard.png $(call each,$(RESULTS)/%/fits.tsv,$(SETS))
