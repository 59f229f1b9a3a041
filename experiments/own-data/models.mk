# What changes for an unknown table: widths are tuned relative to the default, and the slower
# models keep to a sample. STUDY_ROWS and STUDY_FEATURES count train rows and encoded features.

$(SET).sample := 20000
above = $(shell test $1 -gt $2 && echo yes)

regress.krr-tuned := kp krr --gamma-scale 0.03,0.1,0.3,1,3 --lambda 0.01,0.1,1,10 \
    $(if $(call above,$(STUDY_ROWS),20000),--centers 2000)
reads.regress.krr-tuned := $(if $(call above,$(STUDY_ROWS),20000),z,z-sample)

gp := kp gp --kernel matern32 $(if $(call above,$(STUDY_FEATURES),100),,--ard)
gp_name := $(if $(filter --ard,$(gp)),gp-full,gp-isotropic)
regress.$(gp_name) := $(gp) $(if $(call above,$(STUDY_ROWS),8000),--mean-only)
class.$(gp_name) := $(gp) --signed --mean-only
reads.regress.$(gp_name) := z-sample
reads.class.$(gp_name) := rank-sample

svm := kp svm --gamma-scale 0.3,1 --cost $(if $(call above,$(STUDY_ROWS),5000),0.3$(comma)3,0.3$(comma)3$(comma)30) --cv 5
class.rbf-svm := $(svm)
multiclass.rbf-svm := $(svm)

tuned_trees := --rate 0.05 --row-share 0.8 --depth 3,6 --trees 50,150,450
regress.xgboost-tuned := kp trees --loss squared $(tuned_trees)
class.xgboost-tuned := kp trees --loss logistic $(tuned_trees)

multiclass.logistic := $(class.logistic)
multiclass.random-forest := $(class.random-forest)
multiclass.xgboost-tuned := $(class.xgboost-tuned)

# Reading the sample also gives every tuned model the same folds.
$(foreach task,regress class multiclass,$(foreach m,gam random-forest rbf-svm,$(eval reads.$(task).$m := z-sample)))
$(foreach task,regress class multiclass,$(eval reads.$(task).xgboost-tuned := $(reads.regress.krr-tuned)))

multiclass.gp-auto := $(class.gp-auto)
reads.$(STUDY_TASK).gp-auto := $(if $(call above,$(STUDY_ROWS),200000),marked-sample,marked)
auto := $(if $(call above,$(STUDY_FEATURES),1000),,gp-auto)

gam := $(if $(call above,$(STUDY_FEATURES),100),,gam)
regress.models := linear krr-tuned $(gp_name) $(gam) random-forest xgboost-tuned $(auto)
class.models := logistic rbf-svm $(gp_name) $(gam) random-forest xgboost-tuned $(auto)
multiclass.models := logistic rbf-svm random-forest xgboost-tuned $(auto)
$(SET).models := $($(STUDY_TASK).models)
