# The identity, on the data sets that fit krr with fixed settings.

IDENTITY_SETS := $(call sets_with,krr)
settings_of_krr = $(subst --lambda,--noise,$(filter-out kp krr,$(regress.krr)))

$(call each,$(STAGES)/%/gp-fixed.tsv,$(IDENTITY_SETS)): $(STAGES)/%/gp-fixed.tsv: $(STAGES)/%/z-sample.tsv \
        $(call uses,gp) $(call setting,regress.krr) $(this_file)
	kp gp --fixed $(settings_of_krr) < $< | keep .set test | pick .pred=gp

$(call each,$(STAGES)/%/identity.tsv,$(IDENTITY_SETS)): $(STAGES)/%/identity.tsv: \
        $(STAGES)/%/models/krr.tsv $(STAGES)/%/gp-fixed.tsv
	keep .set test < $< | pick .pred=krr | paste - $(word 2,$^)

$(call each,$(RESULTS)/%/identity.tsv,$(IDENTITY_SETS)): $(RESULTS)/%/identity.tsv: \
        $(STAGES)/%/identity.tsv experiments/ridge-gp/largest-difference.awk
	awk -f $(word 2,$^) $< | rounded 2

$(call each,$(FIGURES)/identity-%.png,$(IDENTITY_SETS)): $(FIGURES)/identity-%.png: \
        $(STAGES)/%/about.tsv $(STAGES)/%/identity.tsv $(RESULTS)/%/identity.tsv $(call plot,identity)
	$(gnuplot)

$(call each,$(RESULTS)/%/selection.tsv,$(IDENTITY_SETS)): $(RESULTS)/%/selection.tsv: \
        $(STAGES)/%/models/krr-tuned.score.tsv $(STAGES)/%/models/gp.score.tsv $(this_file)
	stack model $(tables) | keep metric rmse | pick model gamma lambda value=rmse low high | rounded

# The grid, and the tuned fit.

GRID_SETS := $(call sets_with,krr-tuned)

$(call each,$(RESULTS)/%/grid.tsv,$(GRID_SETS)): $(RESULTS)/%/grid.tsv: $(STAGES)/%/models/krr-tuned.tsv
	rounded < $(<:.tsv=.grid.tsv)

$(call each,$(FIGURES)/grid-%.png,$(GRID_SETS)): $(FIGURES)/grid-%.png: $(STAGES)/%/about.tsv \
        $(RESULTS)/%/grid.tsv $(call plot,grid)
	$(gnuplot)

$(call each,$(STAGES)/%/predicted.tsv,$(GRID_SETS)): $(STAGES)/%/predicted.tsv: $(STAGES)/%/models/krr-tuned.tsv $(this_file)
	keep .set test < $< | pick .y .pred

$(call each,$(STAGES)/%/deciles.tsv,$(GRID_SETS)): $(STAGES)/%/deciles.tsv: $(STAGES)/%/predicted.tsv $(call uses,score)
	kp score --task regress --set all --curve deciles < $<

$(call each,$(FIGURES)/predicted-%.png,$(GRID_SETS)): $(FIGURES)/predicted-%.png: $(STAGES)/%/about.tsv \
        $(STAGES)/%/predicted.tsv $(STAGES)/%/deciles.tsv $(call plot,predicted)
	$(gnuplot)

# A GP in one dimension.

$(STAGES)/band/points.tsv: $(call uses,synth gp) $(this_file)
	kp synth sine --rows 20 --noise 0.2 | kp gp --save $(@D)/gp.model

$(STAGES)/band/curve.tsv: $(STAGES)/band/points.tsv
	kp synth grid --features 1 --rows 300 --from -2 --to 14 | kp gp --load $(@D)/gp.model

$(FIGURES)/gp-band.png: $(STAGES)/band/points.tsv $(STAGES)/band/curve.tsv $(call plot,gp-band)
	$(gnuplot)

OUTPUTS += $(FIGURES)/gp-band.png
OUTPUTS += $(foreach s,$(IDENTITY_SETS),$(FIGURES)/identity-$s.png $(RESULTS)/$s/selection.tsv) \
    $(foreach s,$(GRID_SETS),$(FIGURES)/grid-$s.png $(FIGURES)/predicted-$s.png)
