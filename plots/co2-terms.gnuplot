# The fitted table, with a column for each of its four terms.
WIDTH = 900; HEIGHT = 900
load "style.gnuplot"
array NAMES = ["rbf", "rbf × periodic", "rq", "rbf"]
set multiplot layout 4, 1 title "Mauna Loa: each term's part of the mean" font ",11"
set lmargin 10
set xrange [1958.5:1998.5]
set ylabel "ppm"
term(k, set) = strcol(".set") eq set ? column(".term=".k) : NaN
do for [k = 1:4] {
    set title sprintf("term %d: %s", k, NAMES[k]) font ",10" offset 0, -0.7
    if (k == 1) { set key top left } else { unset key }
    plot ARG1 using "date":(term(k, "train")) with lines linewidth 1.5 linecolor rgb BLUE title "fitted", \
        ARG1 using "date":(term(k, "test")) with lines linewidth 1.5 linecolor rgb ORANGE title "forecast"
}
unset multiplot
