// SVM solutions against the Karush-Kuhn-Tucker conditions, and linear ones against nearby points.
#include "base/memory.h"
#include "expect.h"
#include "formulas.h"
#include "model/linear.h"
#include "model/svm.h"
#include "numeric/array.h"

static Data problem(Random *random, size_t n, size_t classes) {
    const Data data = {
        n, 3, normals(random, 3 * n), normals(random, n), NEW(double, n), .classes = classes};
    for (size_t i = 0; i < n; i++) {
        const double f = sin(2 * data.x[3 * i]) + data.x[3 * i + 1] + 0.4 * data.y[i];
        data.y[i] = classes == 0 ? f : classes == 2 ? copysign(1, f) : (f > -0.5) + (f > 0.5);
        data.weight[i] = 0.5 + random_uniform(random);
    }
    return data;
}

// β > 0 needs a residual of at least ε, β < its upper bound one of at most ε, and so on downwards.
static void check_solution(const Data *data, const MachineSettings *settings, const Model *model) {
    const Expansion *f = ((const Svm *)model->state)->parts;
    const double epsilon = data->classes ? 0 : settings->epsilon, slack = settings->tolerance;
    double *rows = less_origin(data->x, data->n, 3, f->origin ? f->origin : (double[3]){0});
    size_t next = 0;
    for (size_t i = 0; i < data->n; i++) {
        const double *x = rows + 3 * i, y = data->y[i], cost = settings->cost * data->weight[i];
        const bool is_support = next < f->count && x[0] == f->centers[3 * next];
        const double beta = is_support ? f->coefficients[next++] : 0;
        const double low = data->classes && y > 0 ? 0 : -cost,
                     high = data->classes && y < 0 ? 0 : cost;
        double r = y - *f->bias;
        for (size_t j = 0; j < f->count; j++)
            r -= f->coefficients[j] * textbook_kernel(&f->kernel, x, f->centers + 3 * j, 3);
        EXPECT(beta >= low && beta <= high, "row %zu is outside its box", i);
        EXPECT(beta == high || r <= (beta < 0 ? -epsilon : epsilon) + slack, "row %zu should rise",
               i);
        EXPECT(beta == low || r >= (beta > 0 ? epsilon : -epsilon) - slack, "row %zu should fall",
               i);
    }
    EXPECT(next == f->count && next > 0, "the support vectors are not the rows");
    EXPECT(fabs(sum(f->coefficients, f->count)) < 1e-9, "the coefficients do not sum to 0");
    FREE(rows);
}

static void check_svm(const Data *data, int kind, double gamma, const MachineSettings *settings) {
    const SvmSettings all = {{.kind = kind, .gamma = gamma, .degree = 2, .coef0 = 1}, *settings};
    Model model;
    EXPECT(!model_fit(data->classes ? &SVM : &SVR, &all, data, &model).failed, "kernel %d", kind);
    check_solution(data, settings, &model);
    model_free(&model);
}

// Each fit starts from the last, and one at the same cost has nothing left to do.
static void check_path(const Data *data, int kind) {
    static const double COSTS[] = {0.01, 0.07, 1, 1, 30, 100};
    const ModelType *type = data->classes ? &SVM : &SVR;
    Model last = {0};
    for (size_t k = 0; k < LENGTH(COSTS); k++) {
        const SvmSettings all = {{.kind = kind, .gamma = 0.4}, {COSTS[k], 0.1, 1e-4, 100}};
        const Model next = model_new(type);
        const Status status =
            k == 0 ? type->fit(&all, data, next.state)
                   : type->path_solver->warm_start(&all, data, last.state, next.state);
        EXPECT(!status.failed, "step %zu", k);
        check_solution(data, &all.machine, &next);
        if (k > 0 && COSTS[k] == COSTS[k - 1])
            EXPECT(((const Svm *)next.state)->iterations < 10, "it started afresh");
        model_free(&last);
        last = next;
    }
    model_free(&last);
}

static double score(const Linear *m, size_t output, const double *x) {
    return m->b[output] + dot(m->w + 3 * output, x, 3) - dot(m->w + 3 * output, m->center, 3);
}

static double objective(const Linear *m, const Data *data) {
    double total = 0;
    for (size_t i = 0; i < data->n; i++) {
        const double *x = data->x + 3 * i, y = data->y[i], f = score(m, 0, x);
        const double losses[] = {[LOSS_SQUARED] = square(y - f) / 2,
                                 [LOSS_LOGISTIC] = log(1 + exp(-y * f)),
                                 [LOSS_HINGE] = fmax(0, 1 - y * f),
                                 [LOSS_SQUARED_HINGE] = square(fmax(0, 1 - y * f))};
        total += data->weight[i] * (m->outputs == 1
                                        ? losses[m->loss]
                                        : log(exp(f) + exp(score(m, 1, x)) + exp(score(m, 2, x))) -
                                              score(m, (size_t)y, x));
    }
    return total / sum(data->weight, data->n) + m->lambda / 2 * dot(m->w, m->w, 3 * m->outputs);
}

static void check_linear(Random *random, const Data *data, int loss) {
    Model fitted;
    EXPECT(!model_fit(&LINEAR, &(LinearSettings){.loss = loss, .lambda = 0.01, .cost = NAN}, data,
                      &fitted)
                .failed,
           "loss %d", loss);
    const Linear model = *(const Linear *)fitted.state;
    const double best = objective(&model, data);
    EXPECT(fabs(best - model.objective) < 1e-12, "loss %d reports %g, not %g", loss,
           model.objective, best);
    Linear moved = linear_new(data, loss, 0.01);
    for (size_t trial = 0; trial < 300; trial++) {
        const double size = pow(10, -(double)(2 + trial % 5));
        for (size_t k = 0; k < 3 * model.outputs; k++) {
            moved.w[k] = model.w[k] + size * random_normal(random);
            moved.b[k / 3] = model.b[k / 3] + size * random_normal(random);
        }
        EXPECT(objective(&moved, data) > best - 1e-11, "loss %d can be improved", loss);
    }
    linear_release(&moved);
    model_free(&fitted);
}

int main(void) {
    Random *random = random_new(3);
    for (size_t classes = 0; classes <= 2; classes += 2) {
        Data small = problem(random, 150, classes), large = problem(random, 2500, classes);
        for (int kind = KERNEL_RBF; kind <= KERNEL_MATERN52; kind++)
            check_svm(&small, kind, 0.4, &(MachineSettings){2, 0.1, 1e-7, 100});
        for (int kind = KERNEL_RBF; kind <= KERNEL_MATERN52; kind++) // with many leaps
            check_svm(&small, kind, 0.1, &(MachineSettings){1000, 0.1, 1e-6, 100});
        // Several working sets; then a cache of two rows.
        check_svm(&large, KERNEL_RBF, 0.4, &(MachineSettings){2, 0.1, 1e-5, 100});
        check_svm(&small, KERNEL_RBF, 0.4, &(MachineSettings){2, 0.1, 1e-5, 1e-6});
        check_path(&small, KERNEL_RBF);
        check_path(&small, KERNEL_MATERN32);
        for (int loss = LOSS_SQUARED; loss <= (classes ? LOSS_SQUARED_HINGE : LOSS_SQUARED); loss++)
            if (!has_log_link(loss))
                check_linear(random, &small, loss);
        data_free(&small);
        data_free(&large);
    }
    Data crowd = problem(random, 3500, 0); // more free variables than a working set holds
    check_svm(&crowd, KERNEL_RBF, 60, &(MachineSettings){2, 0.01, 1e-6, 100});
    data_free(&crowd);
    Data three = problem(random, 150, 3);
    check_linear(random, &three, LOSS_LOGISTIC);
    data_free(&three);
    random_free(random);
    return failures > 0;
}
