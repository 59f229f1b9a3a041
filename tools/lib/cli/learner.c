#include "cli/learner.h"

#include "cli/blas.h"
#include "cli/ranks.h"
#include "stage/folds.h"

int learner_main(const Tool *tool, const StageType *type, int argc, char **argv) {
    blas_correct_kernels(argv);
    Step *step = fitter_start(tool, type, argc, argv);
    if (step->learner.folds == LEAVE_ONE_OUT && has_other_ranks())
        fail_usage("--cv loo is for one rank; give a number of folds");
    if (type->model)
        ranks_join(model_type_for(type->model, step->own)->runs_on_ranks);
    step->learner.training.comm = ranks_comm();
    blas_reserve_buffers();
    return fitter_run(step);
}
