# about.tsv, then the histograms of the SVM and of logistic regression.
load "style.gnuplot"
set title set_title(ARG1).": predicted probabilities"
set xlabel "probability of the positive class"
set ylabel "test rows (log scale)"
set logscale y
eval KEY_BELOW
set boxwidth 0.017
plot [0:1] [0.5:*] ARG2 using (0.72 * $1 + 0.28 * $2):($3 > 0 ? $3 : NaN) with boxes linecolor rgb BLUE title "RBF SVM + Platt", \
    ARG3 using (0.28 * $1 + 0.72 * $2):($3 > 0 ? $3 : NaN) with boxes linecolor rgb ORANGE title "logistic"
