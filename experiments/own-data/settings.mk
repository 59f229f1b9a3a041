# The user's names reach study.sh through the environment, unexpanded. This is read before anything
# runs, since from Make 4.4 even a $(shell) call expands the command line's variables.

STUDY_SETTINGS := CSV TARGET IGNORE OUT TASK POSITIVE GROUP CATEGORICAL ENCODING DELIMITER DECIMAL \
    COMMENT MISSING SKIP SKIP_FOOTER HEADER TRANSFORM LEVEL COST_RATIO DATE_FORMAT BY_TIME SPLIT \
    WEIGHT EXPOSURE LOSS MODELS MINUTES PAD SKIP_AFTER_HEADER
$(foreach name,$(STUDY_SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(STUDY_SETTINGS)
