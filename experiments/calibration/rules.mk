# The calibration bounds, audited on problems whose truth is known.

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

AUDITED := pegasos rbf-svm krr logistic
AUDIT_SEEDS := 1 2 3
SYNTHETIC := blobs moons
redrawn_sets = $(foreach s,$(call sets_with,gam,$1),$(if $(filter class,$($s.task)),$s))
REDRAWN := $(call redrawn_sets,$(SETS))

# Each problem has a table whose .eta is known for each seed, and an audit of it for each learner
# and number of train rows.
truth = $(STAGES)/$(problem)/audit/truth_$(seed).tsv
audit_sizes = 50 200 $(if $(or $($(problem).sample),$(filter $(problem),$(SYNTHETIC))),800 3200)
audits_table = $(if $(filter $(problem),$(SYNTHETIC)),$(BOUNDS)/$(problem).audit.tsv,$(RESULTS)/$(problem)/calibration-audit.tsv)

define synthetic_truth
$(truth): $(call uses,synth split) $(this_file)
	kp synth $(problem) --rows 16000 --seed $(seed) | kp split --test 0.75 --stratify
endef
$(foreach problem,$(SYNTHETIC),$(foreach seed,$(AUDIT_SEEDS),$(eval $(synthetic_truth))))

define redrawn_truth
$(truth): $(STAGES)/$(problem)/models/gam.tsv $(call uses,synth) $(this_file)
	kp synth redraw --seed $(seed) < $$<
endef
$(foreach problem,$(REDRAWN),$(foreach seed,$(AUDIT_SEEDS),$(eval $(redrawn_truth))))

define audit
$(STAGES)/$(problem)/audit/$(learner)_$(rows)_$(seed).tsv: $(truth) \
        $(call uses,split calib-bound $(audited.$(learner))) $(call setting,audited.$(learner) loss.$(learner)) $(this_file)
	kp split --sample $(rows) --stratify --seed $(seed) < $$< | keep .set 'train|test' | $$(audited.$(learner)) | kp calib-bound --loss $(loss.$(learner)) | label loss $(loss.$(learner)) | label seed $(seed) | label rows $(rows) | label learner $(learner)

$(audits_table): $(STAGES)/$(problem)/audit/$(learner)_$(rows)_$(seed).tsv
endef
$(foreach problem,$(SYNTHETIC) $(REDRAWN),$(foreach learner,$(AUDITED),$(foreach rows,$(audit_sizes), \
    $(foreach seed,$(AUDIT_SEEDS),$(eval $(audit))))))

$(call each,$(BOUNDS)/%.audit.tsv,$(SYNTHETIC)): $(BOUNDS)/%.audit.tsv:
	stack $(tables) | widen | label data $* | label labels synthetic | rounded

$(call each,$(RESULTS)/%/calibration-audit.tsv,$(REDRAWN)): $(RESULTS)/%/calibration-audit.tsv:
	stack $(tables) | widen | label data $* | label labels redrawn | rounded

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
