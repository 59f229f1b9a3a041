# The shipped studies' rules, on the one data set that study.sh describes in the environment.

include tools/common.mk

TOOLS := $(notdir $(wildcard $(BIN)/*))
has_trees := $(filter trees,$(TOOLS))
FIGURES := $(RESULTS)/plots
MODELS := $(RESULTS)/models
SETS := $(SET)
ALL_SETS := $(SET)

named = $(if $(value $2),$1 $(call quote,$(value $2)))

$(SET).title := $(value STUDY_TITLE)
$(SET).unit := $(value TARGET)
$(SET).task := $(STUDY_TASK)
$(SET).path := $(RESULTS)/stages/source.tsv
$(SET).prepare := cat
$(SET).split := $(call named,--group,GROUP)
$(SET).encode := $(call named,--categorical,CATEGORICAL)

include experiments/lib/dag.mk experiments/scoreboard/models.mk experiments/own-data/models.mk
include experiments/lib/prepare.mk
include $(patsubst %,experiments/%/rules.mk,scoreboard ridge-gp probabilities all-rows)

$(RESULTS)/$(SET)/confusion.tsv: $(STAGES)/$(SET)/models/rbf-svm.tsv $(call uses,score)
	kp score --task class --curve confusion < $< | widen

# For the report: each model, the table that it reads, and its tool.
chain = $1:$(or $(reads.$(STUDY_TASK).$1),z):$(word 2,$($(STUDY_TASK).$1))

$(RESULTS)/README.md: experiments/own-data/report.sh experiments/lib/report.sh $(SET_OUTPUTS) \
        $(STAGES)/$(SET)/about.tsv $(STAGES)/notes \
        $(if $(filter multiclass,$(STUDY_TASK)),$(RESULTS)/$(SET)/confusion.tsv)
	$< $(RESULTS) $(SET) $(foreach m,$(call models_of,$(SET)),$(call chain,$m))

.DEFAULT_GOAL := $(RESULTS)/README.md
