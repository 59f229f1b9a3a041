# The fitted points, and the predictions along a line.
load "style.gnuplot"
set title "A Gaussian process: the band widens away from the data"
set xlabel "x"
set ylabel "y"
eval KEY_BELOW
set samples 300
plot ARG2 using "x1":(column(".pred") - 1.96 * column(".sd")):(column(".pred") + 1.96 * column(".sd")) \
        with filledcurves linecolor rgb 0xCFE8F7 title "95% band for a new point", \
    ARG2 using "x1":".pred" with lines linewidth 2 linecolor rgb BLUE title "posterior mean", \
    sin(x) dashtype 2 linecolor rgb INK title "truth, sin x", \
    ARG1 using "x1":".y" with points pointtype 7 linecolor rgb RED title "fitted points"
