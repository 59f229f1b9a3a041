# SVMs on blobs and moons, and three linear ones on each data set of classes.

MARGINS := $(STAGES)/margins
margins_needs := $(call uses,synth pegasos svm score) $(this_file)

$(MARGINS)/blobs.tsv: $(margins_needs)
	kp synth blobs --rows 240 --noise 0.85 | kp pegasos --lambda 5e-3 --epochs 60 --report $(report)

$(MARGINS)/blobs-line.tsv: $(MARGINS)/blobs.tsv
	widen < $(<:.tsv=.report.tsv)

$(FIGURES)/blobs.png: $(MARGINS)/blobs.tsv $(MARGINS)/blobs-line.tsv $(call plot,blobs)
	$(gnuplot)

MOONS := $(MARGINS)/linear.tsv $(MARGINS)/rbf.tsv

$(MOONS): $(MARGINS)/%.tsv: $(margins_needs)
	kp synth moons --rows 400 --noise 0.25 | kp svm --kernel $* --cost 1 --gamma 1 --save $(@:.tsv=.model)

$(MOONS:.tsv=.plane.tsv): %.plane.tsv: %.tsv
	kp synth grid --rows 90000 --from -2 --to 3 | kp svm --load $*.model

$(MOONS:.tsv=.score.tsv): %.score.tsv: %.tsv
	kp score --set all --ci < $<

$(RESULTS)/moons.tsv: $(MOONS:.tsv=.score.tsv)
	stack kernel $(tables) | keep metric accuracy | pick kernel value=accuracy low high | rounded

$(FIGURES)/moons.png: $(MARGINS)/rbf.tsv $(MOONS:.tsv=.plane.tsv) $(RESULTS)/moons.tsv $(call plot,moons)
	$(gnuplot)

HINGE_TABLES := $(call each,$(RESULTS)/%/hinge.tsv,$(call sets_with,pegasos))

$(HINGE_TABLES): $(RESULTS)/%/hinge.tsv: $(this_file) \
        $(foreach m,pegasos linear-svm-hinge linear-svm-squared-hinge,$(STAGES)/%/models/$m.score.tsv)
	stack model $(tables) | keep metric auc | pick model loss lambda objective value=auc low high | rounded 6

OUTPUTS += $(FIGURES)/blobs.png $(FIGURES)/moons.png $(HINGE_TABLES)
