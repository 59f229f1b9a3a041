# The fitted points, and the fit's report as one row.
HEIGHT = 680
load "style.gnuplot"
stats ARG2 using (w1 = column("weight:x1"), w2 = column("weight:x2"), b = column("bias")) nooutput
level(x, f) = (f - b - w1 * x) / w2
sign(y) = 2 * y - 1

set title "A linear SVM on two blobs, fitted by Pegasos"
set xlabel "x1"
set ylabel "x2"
set size ratio -1
eval KEY_BELOW
plot [-4.5:4.5] [-4.5:4.5] \
    ARG1 using "x1":(column(".y") == 1 ? column("x2") : NaN) with points pointtype 7 pointsize 0.7 linecolor rgb BLUE title "positive", \
    ARG1 using "x1":(column(".y") == 0 ? column("x2") : NaN) with points pointtype 9 pointsize 0.8 linecolor rgb ORANGE title "negative", \
    ARG1 using "x1":(sign(column(".y")) * column(".pred") < 1 ? column("x2") : NaN) with points pointtype 6 pointsize 1.8 linecolor rgb INK title "y·f < 1", \
    level(x, 0) linewidth 2 linecolor rgb INK title "boundary, f = 0", \
    level(x, 1) dashtype 2 linecolor rgb INK title "margins, f = ±1", \
    level(x, -1) dashtype 2 linecolor rgb INK
