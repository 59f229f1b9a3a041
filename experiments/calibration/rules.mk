BOUNDS := $(STAGES)/calibration

# Each learner is audited under the loss that it minimises.
audited.pegasos := kp pegasos --lambda 1e-2
audited.rbf-svm := kp svm --cost 1
audited.krr := kp krr --signed --lambda 1
audited.logistic := kp linear --loss logistic --cost 1
loss.pegasos := hinge
loss.rbf-svm := hinge
loss.krr := squared
loss.logistic := logistic

AUDIT_SEEDS := 1 2 3
SYNTHETIC := blobs moons
redrawn_sets = $(foreach s,$(call sets_with,gam,$1),$(if $(filter class,$($s.task)),$s))
REDRAWN := $(call redrawn_sets,$(SETS))

# Audits are named PROBLEM/audit/LEARNER_ROWS_SEED, and read the table truth_SEED beside them.
audit_sizes = 50 200 $(if $(or $($1.sample),$(filter $1,$(SYNTHETIC))),800 3200)
audits = $(foreach learner,pegasos rbf-svm krr logistic,$(foreach rows,$(call audit_sizes,$1), \
    $(AUDIT_SEEDS:%=$(STAGES)/$1/audit/$(learner)_$(rows)_%.tsv)))
truths = $(foreach problem,$1,$(AUDIT_SEEDS:%=$(STAGES)/$(problem)/audit/truth_%.tsv))

$(call truths,$(SYNTHETIC)): $(call uses,synth split) $(this_file)
	kp synth $(set) --rows 16000 --seed $(call part,2) | kp split --test 0.75 --stratify

$(call truths,$(REDRAWN)): $(STAGES)/$$(set)/models/gam.tsv $(call uses,synth) $(this_file)
	kp synth redraw --seed $(call part,2) < $<

$(foreach problem,$(SYNTHETIC) $(REDRAWN),$(call audits,$(problem))): $$(@D)/truth_$$(call part,3).tsv \
        $$(call uses,split calib-bound $$(audited.$$(call part,1))) $$(call setting,audited.$$(call part,1))
	kp split --sample $(call part,2) --stratify --seed $(call part,3) < $< | keep .set 'train|test' | $(audited.$(call part,1)) | kp calib-bound --loss $(loss.$(call part,1)) | label loss $(loss.$(call part,1))

audit_table = stack learner_rows_seed $(tables) | widen | label data $* | label labels $1 | rounded

$(call each,$(BOUNDS)/%.audit.tsv,$(SYNTHETIC)): $(BOUNDS)/%.audit.tsv: $$(call audits,$$*)
	$(call audit_table,synthetic)

$(call each,$(RESULTS)/%/calibration-audit.tsv,$(REDRAWN)): $(RESULTS)/%/calibration-audit.tsv: $$(call audits,$$*)
	$(call audit_table,redrawn)

$(RESULTS)/calibration-audit.tsv: $(call each,$(BOUNDS)/%.audit.tsv,$(SYNTHETIC)) \
        $(call from_all_sets,calibration-audit.tsv,$(call redrawn_sets,$(ALL_SETS)))
	stack $(tables)

$(RESULTS)/calibration-summary.tsv: $(RESULTS)/calibration-audit.tsv experiments/calibration/summary.awk
	awk -f $(word 2,$^) $< | rounded 4

# The bounds' curves, and the scores that come nearest to them.

LOSSES := hinge logistic squared

$(LOSSES:%=$(BOUNDS)/%.curve.tsv): $(BOUNDS)/%.curve.tsv: $(call uses,calib-bound) $(this_file)
	awk 'BEGIN { print "excess"; for (k = -400; k <= 100; k++) print 10 ^ (k / 100) }' | kp calib-bound --loss $*

$(LOSSES:%=$(BOUNDS)/%.tight.tsv): $(BOUNDS)/%.tight.tsv: experiments/calibration/wrong-by-a-hair.tsv $(call uses,calib-bound) $(this_file)
	kp calib-bound --loss $* --rows < $< | pick .eta=eta .regret=regret .regret_01=regret_01 .bound=bound

$(RESULTS)/calibration-tight.tsv: $(LOSSES:%=$(BOUNDS)/%.tight.tsv)
	stack loss $(tables) | awk -v OFS='\t' '{ print $$0, NR == 1 ? "share_of_bound\tregret_01_per_regret" : $$4 / $$5 OFS $$4 / $$3 }' | rounded

$(FIGURES)/bounds.png: $(RESULTS)/calibration-audit.tsv $(RESULTS)/calibration-tight.tsv \
        $(LOSSES:%=$(BOUNDS)/%.curve.tsv) $(call plot,bounds)
	$(gnuplot)

$(LOSSES:%=$(BOUNDS)/%.regret.tsv): $(BOUNDS)/%.regret.tsv: $(call uses,synth calib-bound) $(this_file)
	kp synth grid --features 1 --rows 1000 --from -2 --to 3 | pick x1=.pred | label .eta 0.75 | kp calib-bound --loss $* --rows

$(FIGURES)/regrets.png: $(BOUNDS)/hinge.regret.tsv $(BOUNDS)/logistic.regret.tsv $(call plot,regrets)
	$(gnuplot)

OUTPUTS += $(RESULTS)/calibration-summary.tsv $(FIGURES)/bounds.png $(FIGURES)/regrets.png
