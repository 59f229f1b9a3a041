# about.tsv, both predictions, identity.tsv.
WIDTH = 600; HEIGHT = 560
load "style.gnuplot"
set title set_title(ARG1).": kernel ridge is the GP's mean"
set xlabel "krr (".set_unit(ARG1).")"
set ylabel "gp --fixed (".set_unit(ARG1).")"
set label sprintf("largest difference in %s test rows: %s", cell(ARG3, 2, 1), cell(ARG3, 2, 2)) at graph 0.03, 0.95
set size square
plot x linecolor rgb GREY, ARG2 using "krr":"gp" with points pointtype 7 pointsize 0.5 linecolor rgb BLUE
