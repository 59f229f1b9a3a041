// The ways out that end a message. The code below the stages' option tables names one of these, and
// so spells no flag itself. A {} stands for the value that the message gives with its remedy.
#pragma once

#include <stddef.h>

typedef const char *Remedy;
#define NO_REMEDY NULL

// Reading files
static const char CONVERT_IN_EQUAL_PARTS[] =
    "convert the file in parts, each with the same --features";
static const char CONVERT_IN_PARTS[] = "convert the file in parts";
static const char STREAM_THE_REST[] =
    "use fewer rows, or fit on a sample and stream the rest through --load";
static const char READ_AS_CSV[] = "pipe it through from-csv first";
static const char READ_AS_UTF_16[] = "from-csv reads such files, with --encoding UTF-16";
static const char READ_WITH_COMMENTS[] = "pipe the file through from-csv --comment '{}' first";
static const char READ_WITH_TITLE[] = "from-csv reads a table with a title or row names";
static const char READ_WITH_HEADER[] = "a table with a header needs from-csv";
static const char READ_WITH_PADDING[] = "if they are empty, from-csv --pad fills in the rest";
static const char READ_WITH_BLANKS[] = "read them with from-csv --delimiter blank";
static const char READ_WITH_BLANKS_IF_MEANT[] =
    "if spaces separate its columns, use from-csv --delimiter blank";
static const char READ_AS_LIBSVM[] = "read it with from-libsvm";
static const char READ_ARFF_ROWS[] =
    "from-csv --skip {} --no-header --comment % takes its rows, without their names";
static const char SAVE_AS_CSV[] = "save it as CSV, for from-csv";
static const char CONVERT_THE_FILE[] = "make CSV of it with `{}`";
static const char CONVERT_TO_UTF_8[] = "unpack the file, or convert it with iconv";
static const char NAME_THE_ENCODING[] =
    "name the file's encoding with --encoding, such as WINDOWS-1252 or UTF-16";
static const char NAME_A_KNOWN_ENCODING[] = "`iconv -l` lists the names for --encoding";
static const char CHOOSE_THE_DELIMITER[] = "choose one with --delimiter";
static const char DROP_COMMENTS[] = "use --comment '{}'";
static const char DROP_IF_COMMENT[] = "if it is a comment, use --comment '{}'";
static const char SAY_IF_HEADER[] = "use --no-header, or --header if those are the names";
static const char NAME_THE_COLUMN[] = "give it one, or use --no-header if the line is data";
static const char RENAME_A_COLUMN[] = "rename one, or use --no-header if the line is data";
static const char DROP_UNITS_OR_SKIP[] =
    "use --skip-after-header 1 if it holds units or questions, or --skip {} "
    "if it is the header";
static const char DROP_AFTER_HEADER[] = "--skip-after-header {} drops what is no data";
static const char DROP_FEWER_ROWS[] = "use a smaller --skip-after-header";
static const char SAY_IF_FOOTER[] = "drop it with --skip-footer 1, or keep it with --skip-footer 0";
static const char DROP_A_SHORTER_FOOTER[] = "use a smaller --skip-footer";
static const char SAY_IF_ROW_NAMES[] =
    "use --row-names if the first is the row's name, or else mend the header "
    "or see --delimiter and --skip";
static const char MEND_THE_ROW[] = "mend the row, or see --delimiter, --skip and --skip-footer";
static const char PAD_THE_ROW[] =
    "use --pad if its last cells are empty, or mend it, or see --delimiter, --skip "
    "and --skip-footer";
static const char MEND_THE_ROW_OR_CUT_AT_BLANKS[] =
    "mend the row, or see --delimiter blank, --skip and --skip-footer";
static const char NAME_THE_DECIMAL_MARK[] =
    "say which mark the file uses with --decimal point or --decimal comma";
static const char KEEP_COMMAS_AS_TEXT[] = "--decimal point keeps it as text";
static const char READ_DECIMAL_COMMAS[] = "--decimal comma reads it as numbers";
static const char KEEP_ONE_LABEL[] = "keep one, or use from-csv if the file is CSV";
static const char COUNT_FROM_ZERO[] = "use --zero-based if this file's start at 0";
static const char GIVE_THE_WIDTH[] = "if that is right, give the width with --features";
static const char GIVE_A_GREATER_WIDTH[] = "raise --features";
static const char CONFIRM_ROW_NAMES[] =
    "--row-names confirms that; if not, mend the header, or quote the cells "
    "that hold the delimiter";
static const char CONFIRM_THE_TITLE[] =
    "--skip {} confirms that, and --skip-footer drops the later table instead";

// Figures
static const char NAME_THE_AXIS[] = "name a column with --x";
static const char NAME_THE_AXES[] = "name two columns with --x and --y";
static const char NAME_THE_VALUE[] =
    "pipe the table through a learner first, or name a column with --value";
static const char DRAW_CLASSES[] = "plot reliability and plot roc are for classes";
static const char DRAW_QUANTITIES[] = "plot predicted and plot residuals are for those";
static const char GIVE_PREDICTIONS_OR_A_CURVE[] =
    "give a classifier's table, or what score --curve makes of it";
static const char GIVE_IMPORTANCES[] =
    "this figure takes feature, importance, low and high, as explain writes them";
static const char GIVE_EFFECTS[] =
    "this figure takes value and effect, as explain --effect writes them";
static const char GIVE_REASONS[] = "this figure takes what explain --each writes";
static const char GIVE_A_GRID[] =
    "give the file that a learner writes under --grid, with a list of values to try";
static const char GIVE_SUGGESTIONS[] = "this figure takes what suggest writes";
static const char GIVE_DRIFT[] = "this figure takes feature, statistic and p, as drift writes them";
static const char GIVE_A_SCOREBOARD[] = "this figure takes model, value, low and high";

// Preparing, splitting and scoring
static const char AUDIT_KNOWN_TRUTH[] =
    "excess risk is measured from the Bayes risk, which labels alone do not "
    "give; audit data from synth, or give --excess";
static const char INVERT_AN_EXCESS[] = "--inverse is for --excess or a column excess";
static const char RUN_A_CLASSIFIER_FIRST[] = "redraw takes the truth from a fitted classifier";
static const char RUN_A_LEARNER_FIRST[] = "pipe the table through a learner first";
static const char CONFIRM_ALL_ROWS[] = "--set all confirms it";
static const char SPLIT_FIRST[] = "run split before the learner";
static const char CHOOSE_ANOTHER_SET[] = "choose others with --set";
static const char NAME_THE_TARGET_ONCE[] = "give --target once, at the head of the pipe";
static const char NAME_THE_TARGET[] = "name the target with --target";
static const char MAKE_FEWER_ROWS[] = "use fewer --rows";
static const char MEND_OR_CATEGORIZE[] =
    "most of the column is numbers, so mend the cell, or name the column in "
    "--categorical or --ignore";
static const char MAKE_PLAIN_OR_CATEGORIZE[] =
    "make them plain numbers, give dates a --date-format such as "
    "%d/%m/%Y, or name the column in --categorical or --ignore";
static const char CONFIRM_CATEGORIES[] = "--categorical confirms that";
static const char KEEP_AS_CATEGORIES[] = "--categorical keeps it";
static const char IGNORE_THE_COLUMN[] = "--ignore leaves it out";
static const char GROUP_THE_LEVELS[] = "group them, or use --method target or --ignore";
static const char SPLIT_FIRST_OR_KEEP[] =
    "run split before the learner, or else give --keep-predictions";
static const char MEND_OR_REGRESS[] = "mend it, or give --task regress if they are quantities";
static const char NAME_THE_POSITIVE[] = "if it is not, say which label is positive with --positive";
static const char NAME_THE_POSITIVE_OR_REGRESS[] =
    "say which label is positive with --positive, or give --task regress";
static const char NAME_THE_SAME_POSITIVE[] = "give the learner and score the same --positive";
static const char NAME_THE_POSITIVE_EARLIER[] = "give --positive before the learner";
static const char NAME_THE_TASK[] = "settle it with --task";
static const char DRAW_DECILES[] = "--curve deciles is its like for regression";
static const char CALIBRATE_FIRST[] = "pipe the table through platt first";
static const char COMPARE_THE_SAME_ROWS[] = "--against needs the same rows and split";

// Counts and dates
static const char LOG_THE_EXPOSURE[] =
    "--offset takes the logarithm of an exposure, and --exposure takes one as it stands";
static const char KEEP_THE_EXPOSURE_RAW[] =
    "if it was standardised, --ignore the column at the head of the pipe; if it is a logarithm, "
    "give it to --offset";
static const char DROP_UNEXPOSED_ROWS[] = "drop the rows that had no exposure";
static const char IGNORE_THE_OFFSET[] = "--ignore the column at the head of the pipe";
static const char COPY_THE_OFFSET[] = "copy the column with --keep, as for the fit";
static const char LOWER_THE_POWER[] = "a --power below 2 allows zeros";
static const char PENALIZE_OR_MERGE[] = "give --lambda a value above 0, or merge the rare levels";
static const char CONFIRM_CATEGORIES_OR_DATES[] =
    "--categorical confirms that, and --date-format %F makes them decimal years";
static const char GIVE_THE_DATE_FORMAT[] =
    "mend it, or say how the dates are written with --date-format, such as %d/%m/%Y";
static const char GIVE_THE_CENTURY[] =
    "say which hundred years are meant, as in --date-format '{} since 1930'";

// Fitting
static const char SAVE_A_MODEL[] = "--save writes one";
static const char STANDARDIZE_FIRST[] = "run standardize first";
static const char ENCODE_OR_IGNORE[] = "pipe the table through encode, or use --ignore";
static const char USE_CENTERS[] = "use krr --centers 2000, which approximates it";
static const char USE_A_SMALLER_TABLE[] = "use fewer rows, features or classes";
static const char GROW_SMALLER_TREES[] = "use fewer --trees, or a smaller --depth";
static const char USE_FEWER_CENTERS[] = "use fewer --centers";
static const char ITERATE_INSTEAD[] = "use --solver iterative, or krr --centers 2000";
static const char GIVE_UP_LAPLACE[] =
    "use --neighbors 30, split --sample N, gp --signed --mean-only, or krr --centers";
static const char GIVE_UP_THE_SD[] =
    "use --neighbors 30, --mean-only, split --sample N, or krr --centers";
static const char USE_FEWER_NEIGHBORS[] = "use fewer --neighbors";
static const char USE_FOLDS[] = "use --cv 5";
static const char USE_FEWER_ROWS[] = "use fewer rows";
static const char RESCALE_TARGET[] = "rescale the target or the weights";
static const char RANK_OR_PENALIZE[] = "run standardize --method rank, or raise --lambda";
static const char STANDARDIZE_OR_LOWER_COST[] = "run standardize first, or lower --cost";
static const char ASK_LESS_OF_THE_DUAL[] =
    "run standardize first, lower --cost, or raise --tolerance";
static const char STANDARDIZE_OR_REGULARIZE[] = "run standardize first, or regularise more";
static const char SOLVE_ANOTHER_WAY[] = "regularise more, or use --solver direct or krr --centers";
static const char SOLVE_DIRECTLY[] = "regularise more, or use --solver direct";
static const char CENTERS_ARE_QUICKER[] = "krr --centers 2000 is far quicker";
static const char RAISE_LAMBDA[] = "raise --lambda";
static const char ADD_A_PENALTY[] = "give --lambda a value above 0";
static const char USE_FEWER_KNOTS[] = "use fewer --knots, or smaller weights";
static const char STANDARDIZE_OR_LOWER_VARIANCE[] = "run standardize first, or lower --variance";
static const char STANDARDIZE_OR_FIX[] = "run standardize first, or use --fixed";
static const char RAISE_THE_NOISE[] = "raise --noise or use --mean-only";
static const char LOOK_HARDER[] = "if they should, try standardize, --ard or another --kernel";
static const char TRY_ANOTHER_KERNEL[] = "try standardize, or another --kernel";
static const char MEND_OR_RANK[] = "mend them, or use standardize --method rank";
static const char STANDARDIZE_OR_LOWER_LAMBDA[] = "run standardize first, or lower --lambda";
static const char RESCALE_WEIGHTS[] =
    "unless they are counts, scale them to a mean of 1, or scale --cost or --lambda to suit";
static const char GROUP_THE_COPIES[] = "remove them, or keep them together with split --group";
static const char LET_FEATURES_MATTER[] =
    "if the features should matter, run standardize first, or regularise less";
static const char STANDARDIZE_OR_SET_GAMMA[] = "run standardize first, or set --gamma";
static const char LOWER_EPSILON[] = "lower --epsilon, and --cost and --tolerance with it";
static const char LOWER_TOLERANCE[] = "lower --tolerance";
static const char RAISE_COST[] = "raise --cost, and --epsilon with it";
static const char STEP_FOR_LONGER[] = "raise --epochs or --lambda, or use linear --loss hinge";
static const char DRAW_THE_FOLDS_AGAIN[] = "draw the folds again with split --folds K";
static const char USE_FEWER_FOLDS[] = "lower --cv";
static const char IGNORE_THE_WEIGHTS[] = "--ignore the column before standardize";
static const char USE_A_REGRESSION[] = "use a regression learner, such as krr or svr";
static const char USE_A_MANY_CLASS_LEARNER[] =
    "use svm, trees or linear --loss logistic, or pick one class with --positive";
static const char WEIGH_THE_CLASS[] = "give it weight, or remove its rows before score";
static const char SEE_SIGNED[] = "--balanced needs classes: see --signed";
static const char SIGN_THE_LABELS[] = "regression needs numbers; two class labels need --signed";
static const char SIGN_TO_CLASSIFY[] = "--signed makes a classifier";
static const char CHECK_EARLIER_STAGES[] =
    "check the units, and that each stage before this one, such as "
    "standardize --load, is there";
static const char NAME_THE_MODELS_POSITIVE[] = "name the positive one with --positive";
static const char REFIT_WITH_POSITIVE[] = "fit it again with that --positive";
static const char HOLD_SCORES_OUT[] =
    "give the learner --cv 5, use split --calib, or insist with --in-sample";
static const char LOAD_WITH_ITS_TOOL[] = "load it with {} --load";
static const char BUILD_WITH_MPI[] = "rebuild with `make MPI=1`";

// Named learners
static const char NAME_THE_LEARNER[] = "a learner writes it under --as {}";
static const char RENAME_THE_LEARNER[] = "give --as another name";
static const char BLEND_OR_CHOOSE[] =
    "pipe the table through blend first, or leave --as out; score and plot take --of";
static const char NAME_THE_MEMBERS[] = "give each learner --cv 5 and --as NAME";
static const char CROSS_VALIDATE_THE_MEMBER[] =
    "give that learner --cv 5, or list the others in --of";
static const char BLEND_ONE_TASK[] =
    "fit every learner to the same target, or list those that agree in --of";
static const char BLEND_PROBABILITIES[] =
    "many classes need probabilities, which svm lacks; list the other learners in --of";
static const char NAME_THE_POSITIVE_ONCE[] = "give --positive once, before the first learner";
static const char LOAD_THE_SAME_MEMBERS[] = "load the same models, with the same options";

// Deciding
static const char NAME_THE_POSITIVE_TO_PREDICT[] =
    "give predict the --positive that the model was fitted with";
static const char NAME_THE_POSITIVE_OR_LOAD[] =
    "give --positive, or --load the decide that was fitted";
static const char CROSS_VALIDATE_FIRST[] = "give the learner --cv 5";
static const char STRATIFY_THE_SPLIT[] = "split --stratify puts every class in the train rows";
static const char HOLD_ROWS_OUT[] = "give the learner --cv 5, or use split --calib 0.2";
static const char HOLD_MORE_OUT[] = "hold more out, or lower --level";
static const char ADD_CONFORMAL[] = "for intervals, give the learner --cv 5, and then conformal";
static const char HOLD_MORE_OUT_FOR_QUANTILES[] =
    "hold more out, or ask for --quantiles nearer 0.5";
static const char REGRESS_FOR_QUANTILES[] =
    "--quantiles and --above are for a value; if it is one, give --task regress";
static const char CALIBRATE_FEWER_GROUPS[] = "give --by a column with fewer values";
static const char CALIBRATE_BY_A_COLUMN[] = "give --by a column of groups";
static const char GIVE_THE_LIMIT_AS_Y[] =
    "--above is on the scale of .y, so after transform it is a logarithm";
static const char LEAVE_ROWS_FOR_BOTH[] = "give the learner --cv 5, or split a larger --calib";
static const char RUN_CONFORMAL_FIRST[] = "pipe the table through conformal first";
static const char ASK_FOR_THE_QUANTILE[] = "conformal --quantiles {} writes it";
static const char ASK_FOR_QUANTILES[] = "pipe the table through conformal --quantiles 0.1,0.5,0.9";
static const char LOAD_THE_UNDOING[] = "for new rows, --load the transform --undo that was fitted";
static const char USE_LOG1P[] = "--method log1p takes zeros";
static const char UNDO_ONLY_A_LOG[] = "--undo is for a target that transform has rewritten";
static const char JOIN_IN_ORDER[] =
    "join every stage of one fit, in its order, or save them together with fit --save";
static const char USE_MORE_BACKGROUND[] = "--background-rows takes more";
static const char GIVE_A_BACKGROUND[] =
    "give some train rows as --background FILE, or fit it again";
static const char USE_MORE_ROWS[] = "--rows takes more";
static const char COMPARE_ALL_THE_SAME[] =
    "give --date-format if it holds dates, --categorical to compare it, or --ignore";
