# The RBF SVM after platt, against logistic regression.

PLATT_SETS := $(foreach s,$(call sets_with,rbf-svm),$(if $(filter class,$($s.task)),$s))
CALIBRATED := $(foreach s,$(PLATT_SETS),$(STAGES)/$s/probabilities/rbf-svm-platt $(STAGES)/$s/probabilities/logistic)
both_calibrated = $(STAGES)/%/probabilities/rbf-svm-platt.$1 $(STAGES)/%/probabilities/logistic.$1

$(filter %-platt.tsv,$(CALIBRATED:=.tsv)): %/probabilities/rbf-svm-platt.tsv: %/models/rbf-svm.tsv $(call uses,platt) $(this_file)
	kp platt < $< | pick .y .set .pred .prob

$(filter %/logistic.tsv,$(CALIBRATED:=.tsv)): %/probabilities/logistic.tsv: %/models/logistic.tsv $(this_file)
	pick .y .set .pred .prob < $<

$(CALIBRATED:=.score.tsv): %.score.tsv: %.tsv $(call uses,score)
	kp score --task class < $<

$(CALIBRATED:=.reliability.tsv): %.reliability.tsv: %.tsv $(call uses,score)
	kp score --task class --curve reliability < $<

$(CALIBRATED:=.histogram.tsv): %.histogram.tsv: %.tsv $(call uses,score)
	kp score --task class --curve histogram --bins 25 < $<

$(call each,$(RESULTS)/%/platt.tsv,$(PLATT_SETS)): $(RESULTS)/%/platt.tsv: $(call both_calibrated,score.tsv)
	stack model $(tables) | widen | pick model auc ece max_gap mean_prob base_rate logloss brier | rounded

$(call each,$(FIGURES)/reliability-%.png,$(PLATT_SETS)): $(FIGURES)/reliability-%.png: \
        $(STAGES)/%/about.tsv $(call both_calibrated,reliability.tsv) $(call plot,reliability)
	$(gnuplot)

$(call each,$(FIGURES)/histogram-%.png,$(PLATT_SETS)): $(FIGURES)/histogram-%.png: \
        $(STAGES)/%/about.tsv $(call both_calibrated,histogram.tsv) $(call plot,histogram)
	$(gnuplot)

OUTPUTS += $(foreach s,$(PLATT_SETS),$(RESULTS)/$s/platt.tsv $(FIGURES)/reliability-$s.png $(FIGURES)/histogram-$s.png)
