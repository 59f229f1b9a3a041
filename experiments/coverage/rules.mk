# Conformal coverage over many splits of the small shipped tables.

COVERAGE_SEEDS ?= 100

# Each case is a table, and a pipe that starts with a split.
coverage.values-calib := data/diabetes.tsv | kp split --target progression --calib 0.1 | kp linear
coverage.values-sd-calib := data/diabetes.tsv | kp split --target progression --calib 0.1 | kp standardize | kp gp --fixed --noise 0.5
coverage.values-cv := data/diabetes.tsv | kp split --target progression | kp linear --cv 5
coverage.two-calib := data/examples/loans.csv | kp split --target status --calib 0.1 | kp encode | kp standardize | kp linear
coverage.two-cv := data/examples/loans.csv | kp split --target status | kp encode | kp standardize | kp svm --cv 5
coverage.many-calib := data/examples/fields.csv | kp split --target crop --calib 0.1 | kp standardize | kp svm --cv 5 | kp platt
coverage.many-cv := data/examples/fields.csv | kp split --target crop | kp standardize | kp svm --cv 5 | kp platt
COVERAGE_CASES := values-calib values-sd-calib values-cv two-calib two-cv many-calib many-cv

$(call each,$(STAGES)/coverage/%.tsv,$(COVERAGE_CASES)): $(STAGES)/coverage/%.tsv: $(this_file) \
        $(call uses,from-csv split encode standardize linear gp svm platt conformal score) $(call setting,COVERAGE_SEEDS)
	for seed in $$(seq $(COVERAGE_SEEDS)); do \
	    kp from-csv < $(subst kp split,kp split --seed $$seed,$(coverage.$*)) | kp conformal --level 0.9 --quiet --report $@.report | \
	        kp score > $@.score; \
	    attach $@.report < $@.score | keep metric coverage | pick rows rank value; \
	done | awk 'NR == 1 || !/^rows/'

$(RESULTS)/coverage.tsv: $(call each,$(STAGES)/coverage/%.tsv,$(COVERAGE_CASES)) experiments/coverage/summary.awk
	stack case $(tables) | awk -f experiments/coverage/summary.awk | rounded 3

OUTPUTS += $(RESULTS)/coverage.tsv
