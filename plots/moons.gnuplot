# The points, the linear and the RBF scores over the plane, and moons.tsv.
WIDTH = 1000; HEIGHT = 470
load "style.gnuplot"
set multiplot layout 1, 2 title "SVM decision regions on two moons" font ",12"
set xlabel "x1"
set ylabel "x2"
set size ratio -1
set key below
unset grid
unset colorbox
set palette defined (0 "#FCEFD4", 1 "#D6E9F5")
set cbrange [0:1]
do for [k = 1:2] {
    set title sprintf("%s: accuracy %.3f on these points", k == 1 ? "Linear" : "RBF, γ = 1", real(cell(ARG4, k + 1, 2)))
    plot [-1.8:2.8] [-1.4:1.9] (k == 1 ? ARG2 : ARG3) using "x1":"x2":(column(".pred") >= 0) with image, \
        ARG1 using "x1":(column(".y") == 1 ? column("x2") : NaN) with points pointtype 7 pointsize 0.6 linecolor rgb BLUE title "positive", \
        ARG1 using "x1":(column(".y") == 0 ? column("x2") : NaN) with points pointtype 9 pointsize 0.7 linecolor rgb RED title "negative"
}
unset multiplot
