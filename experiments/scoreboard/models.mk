# The models, as TASK.NAME. Each reads the standardised table z, unless `reads` says otherwise.
# A model is refitted when its own line changes.

class.logistic := kp linear --loss logistic --cost 1
class.pegasos := kp pegasos --lambda 1e-4 --epochs 40
class.linear-svm-hinge := kp linear --loss hinge --lambda 1e-4
class.linear-svm-squared-hinge := kp linear --loss squared-hinge --cost 1
class.rbf-svm := kp svm --cost 1 --gamma 0.02 --cv 5
class.gp := kp gp --classify
class.gam := kp gam --loss logistic
class.random-forest := kp trees --method forest --loss logistic --trees 400 --min-leaf 5
class.xgboost := kp trees --loss logistic --trees 300 --rate 0.05 --depth 4

regress.linear := kp linear --loss squared
regress.krr := kp krr --gamma 0.125 --lambda 1
regress.krr-tuned := kp krr --gamma 0.02,0.05,0.125,0.25,0.5 --lambda 0.01,0.05,0.1,0.3,1
regress.svr := kp svr --cost 1 --epsilon 0.1
regress.gp := kp gp
regress.gam := kp gam --loss squared
regress.random-forest := kp trees --method forest --loss squared --trees 300 --min-leaf 3
regress.xgboost := kp trees --loss squared --trees 300 --rate 0.05 --depth 4

class.models := logistic pegasos linear-svm-hinge linear-svm-squared-hinge rbf-svm gp gam random-forest xgboost
regress.models := linear krr krr-tuned svr gp gam random-forest xgboost

reads.class.rbf-svm := z-sample
reads.class.gp := z-sample
reads.regress.krr := z-sample
reads.regress.krr-tuned := z-sample
reads.regress.svr := z-sample
reads.regress.gp := z-sample

# With nothing to tune, on all train rows of every data set.

class.gp-auto := kp gp --kernel auto --classify
regress.gp-auto := kp gp --kernel auto
reads.class.gp-auto := split
reads.regress.gp-auto := split

# On all train rows, for the data sets that are large enough to have a sample.

# Each task's grid surrounds the depth and the number of trees that cross-validation picks.
tuned_trees := --rate 0.03 --row-share 0.8 --column-share 0.7 --min-leaf 5 --bins 1024 --cv 3

class.rbf-svm-full := kp svm --cost 1 --gamma 0.02
class.xgboost-tuned := kp trees --loss logistic $(tuned_trees) --depth 2,4,6 --trees 100,200,400,800
class.gp-full := kp gp --kernel matern12 --ard --signed --mean-only
reads.class.gp-full := rank

regress.svr-full := $(regress.svr)
regress.krr-full := kp krr --gamma 0.125 --lambda 0.1
regress.tree-grid := --depth 4,6,8,9 --trees 100,200,400,800,1600,2000
regress.xgboost-tuned := kp trees --loss squared $(tuned_trees) $(regress.tree-grid)
regress.gp-full := kp gp --kernel matern12 --ard

class.full-models := rbf-svm-full xgboost-tuned gp-full
regress.full-models := svr-full krr-full xgboost-tuned gp-full
