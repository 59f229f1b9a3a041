# about.tsv, then the reliability bins of the SVM and of logistic regression.
WIDTH = 600; HEIGHT = 600
load "style.gnuplot"
set title set_title(ARG1).": reliability on the test rows"
set xlabel "mean predicted probability in a decile"
set ylabel "share of the decile that is positive"
eval KEY_BELOW
set size square
plot [-0.02:1.02] [-0.02:1.02] x dashtype 2 linecolor rgb INK title "perfect", \
    ARG2 using "predicted":"observed" with linespoints pointtype 7 linewidth 2 linecolor rgb BLUE title "RBF SVM + Platt", \
    ARG3 using "predicted":"observed" with linespoints pointtype 9 linewidth 2 linecolor rgb ORANGE title "logistic"
