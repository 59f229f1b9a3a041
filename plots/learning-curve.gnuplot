# about.tsv, learning-curve.tsv.
load "style.gnuplot"
is_auc = cell(ARG2, 2, 3) eq "auc"
error(value) = is_auc ? 1 - value : value
set title set_title(ARG1).": test error against train rows, with 95% intervals"
set xlabel "train rows (log scale)"
set ylabel is_auc ? "1 − AUC" : "RMSE (".set_unit(ARG1).")"
stats ARG2 using 2 nooutput
set logscale x
set xrange [STATS_min / 1.3:STATS_max * 1.3]
unset mxtics
rows(model) = "< keep model ".model." < ".ARG2
plot rows("gp-full") using 2:(error($4)):(error($5)):(error($6)):xtic(2) with yerrorlines pointtype 7 linewidth 2 linecolor rgb BLUE title "gp-full", \
    rows("xgboost-tuned") using ($2 * 1.03):(error($4)):(error($5)):(error($6)) with yerrorlines pointtype 9 linewidth 2 linecolor rgb ORANGE title "xgboost-tuned"
