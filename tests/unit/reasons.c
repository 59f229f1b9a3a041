// The library's reasons for some rows, which it is given as arrays, must be those of a file.
//
// Usage: reasons MODEL ROWS EXPECTED [BACKGROUND]
#include "arrays.h"

static int cancel(void *context, double fraction) {
    (void)context;
    (void)fraction;
    return 1;
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    KpModel *model = NULL;
    must(kp_model_load(argv[1], &model));
    KpTable *rows = read_as_arrays(argv[2]), *expected = read_as_arrays(argv[3]),
            *background = argc > 4 ? read_as_arrays(argv[4]) : NULL, *reasons = NULL;
    must(kp_model_explain(model, rows, background, &reasons));
    EXPECT(tables_are_equal(reasons, expected), "the reasons are not the tool's");
    kp_table_free(reasons);

    EXPECT(kp_model_explain(NULL, rows, NULL, &reasons) == KP_BAD_USAGE && !reasons, "no model");
    EXPECT(kp_model_explain(model, rows, expected, &reasons) == KP_ERROR, "no features");
    kp_set_listener(&(KpListener){.progress = cancel});
    EXPECT(kp_model_explain(model, rows, background, &reasons) == KP_CANCELLED, "not cancelled");
    kp_table_free(background);
    kp_table_free(expected);
    kp_table_free(rows);
    kp_model_free(model);
    return failures > 0;
}
