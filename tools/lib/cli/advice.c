#include "cli/advice.h"

// A {} stands for the value that the message gave with its remedy.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): every entry has its designator.
static const char *const ADVICE[REMEDY_COUNT] = {
    // Reading files
    [CONVERT_IN_EQUAL_PARTS] = "convert the file in parts, each with the same --features",
    [CONVERT_IN_PARTS] = "convert the file in parts",
    [STREAM_THE_REST] = "use fewer rows, or fit on a sample and stream the rest through --load",
    [READ_AS_CSV] = "pipe it through from-csv first",
    [READ_AS_UTF_16] = "from-csv reads such files, with --encoding UTF-16",
    [READ_WITH_COMMENTS] = "pipe the file through from-csv --comment '{}' first",
    [READ_WITH_TITLE] = "from-csv reads a table with a title or row names",
    [READ_WITH_HEADER] = "a table with a header needs from-csv",
    [READ_WITH_PADDING] = "if they are empty, from-csv --pad fills in the rest",
    [READ_WITH_BLANKS] = "read them with from-csv --delimiter blank",
    [READ_WITH_BLANKS_IF_MEANT] = "if spaces separate its columns, use from-csv --delimiter blank",
    [READ_AS_LIBSVM] = "read it with from-libsvm",
    [READ_ARFF_ROWS] =
        "from-csv --skip {} --no-header --comment % takes its rows, without their names",
    [SAVE_AS_CSV] = "save it as CSV, for from-csv",
    [CONVERT_THE_FILE] = "make CSV of it with `{}`",
    [CONVERT_TO_UTF_8] = "unpack the file, or convert it with iconv",
    [NAME_THE_ENCODING] =
        "name the file's encoding with --encoding, such as WINDOWS-1252 or UTF-16",
    [NAME_A_KNOWN_ENCODING] = "`iconv -l` lists the names for --encoding",
    [CHOOSE_THE_DELIMITER] = "choose one with --delimiter",
    [DROP_COMMENTS] = "use --comment '{}'",
    [DROP_IF_COMMENT] = "if it is a comment, use --comment '{}'",
    [SAY_IF_HEADER] = "use --no-header, or --header if those are the names",
    [NAME_THE_COLUMN] = "give it one, or use --no-header if the line is data",
    [RENAME_A_COLUMN] = "rename one, or use --no-header if the line is data",
    [DROP_UNITS_OR_SKIP] = "use --skip-after-header 1 if it holds units or questions, or --skip {} "
                           "if it is the header",
    [DROP_AFTER_HEADER] = "--skip-after-header {} drops what is no data",
    [DROP_FEWER_ROWS] = "use a smaller --skip-after-header",
    [SAY_IF_FOOTER] = "drop it with --skip-footer 1, or keep it with --skip-footer 0",
    [DROP_A_SHORTER_FOOTER] = "use a smaller --skip-footer",
    [SAY_IF_ROW_NAMES] = "use --row-names if the first is the row's name, or else mend the header "
                         "or see --delimiter and --skip",
    [MEND_THE_ROW] = "mend the row, or see --delimiter, --skip and --skip-footer",
    [PAD_THE_ROW] = "use --pad if its last cells are empty, or mend it, or see --delimiter, --skip "
                    "and --skip-footer",
    [MEND_THE_ROW_OR_CUT_AT_BLANKS] =
        "mend the row, or see --delimiter blank, --skip and --skip-footer",
    [NAME_THE_DECIMAL_MARK] =
        "say which mark the file uses with --decimal point or --decimal comma",
    [KEEP_COMMAS_AS_TEXT] = "--decimal point keeps it as text",
    [READ_DECIMAL_COMMAS] = "--decimal comma reads it as numbers",
    [KEEP_ONE_LABEL] = "keep one, or use from-csv if the file is CSV",
    [COUNT_FROM_ZERO] = "use --zero-based if this file's start at 0",
    [GIVE_THE_WIDTH] = "if that is right, give the width with --features",
    [GIVE_A_GREATER_WIDTH] = "raise --features",
    [CONFIRM_ROW_NAMES] = "--row-names confirms that; if not, mend the header, or quote the cells "
                          "that hold the delimiter",
    [CONFIRM_THE_TITLE] =
        "--skip {} confirms that, and --skip-footer drops the later table instead",

    // Figures
    [NAME_THE_AXIS] = "name a column with --x",
    [NAME_THE_AXES] = "name two columns with --x and --y",
    [NAME_THE_VALUE] = "pipe the table through a learner first, or name a column with --value",
    [DRAW_CLASSES] = "plot reliability and plot roc are for classes",
    [DRAW_QUANTITIES] = "plot predicted and plot residuals are for those",
    [GIVE_PREDICTIONS_OR_A_CURVE] = "give a classifier's table, or what score --curve makes of it",
    [GIVE_IMPORTANCES] =
        "this figure takes feature, importance, low and high, as explain writes them",
    [GIVE_EFFECTS] = "this figure takes value and effect, as explain --effect writes them",
    [GIVE_A_GRID] =
        "give the file that a learner writes under --grid, with a list of values to try",
    [GIVE_A_SCOREBOARD] = "this figure takes model, value, low and high",

    // Preparing, splitting and scoring
    [AUDIT_KNOWN_TRUTH] = "excess risk is measured from the Bayes risk, which labels alone do not "
                          "give; audit data from synth, or give --excess",
    [INVERT_AN_EXCESS] = "--inverse is for --excess or a column excess",
    [RUN_A_CLASSIFIER_FIRST] = "redraw takes the truth from a fitted classifier",
    [RUN_A_LEARNER_FIRST] = "pipe the table through a learner first",
    [CONFIRM_ALL_ROWS] = "--set all confirms it",
    [SPLIT_FIRST] = "run split before the learner",
    [CHOOSE_ANOTHER_SET] = "choose others with --set",
    [NAME_THE_TARGET_ONCE] = "give --target once, at the head of the pipe",
    [NAME_THE_TARGET] = "name the target with --target",
    [MAKE_FEWER_ROWS] = "use fewer --rows",
    [MEND_OR_CATEGORIZE] = "most of the column is numbers, so mend the cell, or name the column in "
                           "--categorical or --ignore",
    [MAKE_PLAIN_OR_CATEGORIZE] = "make them plain numbers, give dates a --date-format such as "
                                 "%d/%m/%Y, or name the column in --categorical or --ignore",
    [CONFIRM_CATEGORIES] = "--categorical confirms that",
    [KEEP_AS_CATEGORIES] = "--categorical keeps it",
    [IGNORE_THE_COLUMN] = "--ignore leaves it out",
    [GROUP_THE_LEVELS] = "group them, or use --ignore",
    [SPLIT_FIRST_OR_KEEP] = "run split before the learner, or else give --keep-predictions",
    [MEND_OR_REGRESS] = "mend it, or give --task regress if they are quantities",
    [NAME_THE_POSITIVE] = "if it is not, say which label is positive with --positive",
    [NAME_THE_POSITIVE_OR_REGRESS] =
        "say which label is positive with --positive, or give --task regress",
    [NAME_THE_SAME_POSITIVE] = "give the learner and score the same --positive",
    [NAME_THE_POSITIVE_EARLIER] = "give --positive before the learner",
    [NAME_THE_TASK] = "settle it with --task",
    [DRAW_DECILES] = "--curve deciles is its like for regression",
    [CALIBRATE_FIRST] = "pipe the table through platt first",
    [COMPARE_THE_SAME_ROWS] = "--against needs the same rows and split",

    // Counts and dates
    [LOG_THE_EXPOSURE] = "--offset takes the logarithm of an exposure",
    [IGNORE_THE_OFFSET] = "--ignore the column at the head of the pipe",
    [COPY_THE_OFFSET] = "copy the column with --keep, as for the fit",
    [PENALIZE_OR_MERGE] = "give --lambda a value above 0, or merge the rare levels",
    [CONFIRM_CATEGORIES_OR_DATES] =
        "--categorical confirms that, and --date-format %F makes them decimal years",
    [GIVE_THE_DATE_FORMAT] =
        "mend it, or say how the dates are written with --date-format, such as %d/%m/%Y",
    [GIVE_THE_CENTURY] = "say which hundred years are meant, as in --date-format '{} since 1930'",

    // Fitting
    [SAVE_A_MODEL] = "--save writes one",
    [STANDARDIZE_FIRST] = "run standardize first",
    [ENCODE_OR_IGNORE] = "pipe the table through encode, or use --ignore",
    [USE_CENTERS] = "use krr --centers 2000, which approximates it",
    [USE_A_SMALLER_TABLE] = "use fewer rows, features or classes",
    [GROW_SMALLER_TREES] = "use fewer --trees, or a smaller --depth",
    [USE_FEWER_CENTERS] = "use fewer --centers",
    [ITERATE_INSTEAD] = "use --solver iterative, or krr --centers 2000",
    [GIVE_UP_LAPLACE] =
        "use --neighbors 30, split --sample N, gp --signed --mean-only, or krr --centers",
    [GIVE_UP_THE_SD] = "use --neighbors 30, --mean-only, split --sample N, or krr --centers",
    [USE_FEWER_NEIGHBORS] = "use fewer --neighbors",
    [USE_FOLDS] = "use --cv 5",
    [USE_FEWER_ROWS] = "use fewer rows",
    [RESCALE_TARGET] = "rescale the target or the weights",
    [RANK_OR_PENALIZE] = "run standardize --method rank, or raise --lambda",
    [STANDARDIZE_OR_LOWER_COST] = "run standardize first, or lower --cost",
    [ASK_LESS_OF_THE_DUAL] = "run standardize first, lower --cost, or raise --tolerance",
    [STANDARDIZE_OR_REGULARIZE] = "run standardize first, or regularise more",
    [SOLVE_ANOTHER_WAY] = "regularise more, or use --solver direct or krr --centers",
    [CENTERS_ARE_QUICKER] = "krr --centers 2000 is far quicker",
    [RAISE_LAMBDA] = "raise --lambda",
    [ADD_A_PENALTY] = "give --lambda a value above 0",
    [USE_FEWER_KNOTS] = "use fewer --knots, or smaller weights",
    [STANDARDIZE_OR_LOWER_VARIANCE] = "run standardize first, or lower --variance",
    [STANDARDIZE_OR_FIX] = "run standardize first, or use --fixed",
    [RAISE_THE_NOISE] = "raise --noise or use --mean-only",
    [LOOK_HARDER] = "if they should, try standardize, --ard or another --kernel",
    [TRY_ANOTHER_KERNEL] = "try standardize, or another --kernel",
    [MEND_OR_RANK] = "mend them, or use standardize --method rank",
    [STANDARDIZE_OR_LOWER_LAMBDA] = "run standardize first, or lower --lambda",
    [RESCALE_WEIGHTS] =
        "unless they are counts, scale them to a mean of 1, or scale --cost or --lambda to suit",
    [GROUP_THE_COPIES] = "remove them, or keep them together with split --group",
    [LET_FEATURES_MATTER] =
        "if the features should matter, run standardize first, or regularise less",
    [STANDARDIZE_OR_SET_GAMMA] = "run standardize first, or set --gamma",
    [LOWER_EPSILON] = "lower --epsilon, and --cost and --tolerance with it",
    [LOWER_TOLERANCE] = "lower --tolerance",
    [RAISE_COST] = "raise --cost, and --epsilon with it",
    [STEP_FOR_LONGER] = "raise --epochs or --lambda, or use linear --loss hinge",
    [DRAW_THE_FOLDS_AGAIN] = "draw the folds again with split --folds K",
    [USE_FEWER_FOLDS] = "lower --cv",
    [IGNORE_THE_WEIGHTS] = "--ignore the column before standardize",
    [USE_A_REGRESSION] = "use a regression learner, such as krr or svr",
    [USE_A_MANY_CLASS_LEARNER] =
        "use svm, trees or linear --loss logistic, or pick one class with --positive",
    [WEIGH_THE_CLASS] = "give it weight, or remove its rows before score",
    [SEE_SIGNED] = "--balanced needs classes: see --signed",
    [SIGN_THE_LABELS] = "regression needs numbers; two class labels need --signed",
    [SIGN_TO_CLASSIFY] = "--signed makes a classifier",
    [CHECK_EARLIER_STAGES] = "check the units, and that each stage before this one, such as "
                             "standardize --load, is there",
    [NAME_THE_MODELS_POSITIVE] = "name the positive one with --positive",
    [REFIT_WITH_POSITIVE] = "fit it again with that --positive",
    [HOLD_SCORES_OUT] = "give the learner --cv 5, use split --calib, or insist with --in-sample",
    [LOAD_WITH_ITS_TOOL] = "load it with {} --load",
    [BUILD_WITH_MPI] = "rebuild with `make MPI=1`",

    // Named learners
    [NAME_THE_LEARNER] = "a learner writes it under --as {}",
    [RENAME_THE_LEARNER] = "give --as another name",
    [BLEND_OR_CHOOSE] =
        "pipe the table through blend first, or leave --as out; score and plot take --of",
    [NAME_THE_MEMBERS] = "give each learner --cv 5 and --as NAME",
    [CROSS_VALIDATE_THE_MEMBER] = "give that learner --cv 5, or list the others in --of",
    [BLEND_ONE_TASK] = "fit every learner to the same target, or list those that agree in --of",
    [BLEND_PROBABILITIES] =
        "many classes need probabilities, which svm lacks; list the other learners in --of",
    [NAME_THE_POSITIVE_ONCE] = "give --positive once, before the first learner",
    [LOAD_THE_SAME_MEMBERS] = "load the same models, with the same options",

    // Deciding
    [NAME_THE_POSITIVE_TO_PREDICT] = "give predict the --positive that the model was fitted with",
    [NAME_THE_POSITIVE_OR_LOAD] = "give --positive, or --load the decide that was fitted",
    [CROSS_VALIDATE_FIRST] = "give the learner --cv 5",
    [STRATIFY_THE_SPLIT] = "split --stratify puts every class in the train rows",
    [HOLD_ROWS_OUT] = "give the learner --cv 5, or use split --calib 0.2",
    [HOLD_MORE_OUT] = "hold more out, or lower --level",
    [LEAVE_ROWS_FOR_BOTH] = "give the learner --cv 5, or split a larger --calib",
    [RUN_CONFORMAL_FIRST] = "pipe the table through conformal first",
    [USE_LOG1P] = "--method log1p takes zeros",
    [UNDO_ONLY_A_LOG] = "--undo is for a target that transform has rewritten",
    [JOIN_IN_ORDER] =
        "join every stage of one fit, in its order, or save them together with fit --save",
    [USE_MORE_ROWS] = "--rows takes more",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

const char *advice_for(Remedy remedy) {
    return ADVICE[remedy];
}
