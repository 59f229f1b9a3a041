# The audit, the tight scores, then the hinge, logistic and squared curves.
WIDTH = 1200; HEIGHT = 520
load "style.gnuplot"
set multiplot layout 1, 3 margins 0.07, 0.98, 0.22, 0.86 spacing 0.06 \
    title "Audited fits against their calibration bounds" font ",12"
set logscale xy
set xrange [1e-4:10]
set yrange [1e-6:1.5]
set format "%g"
set xlabel "excess surrogate risk"
set ylabel "excess 0–1 risk"
audited(labels) = strcol("loss") eq loss && strcol("labels") eq labels ? column("excess_01") : NaN
do for [k = 1:3] {
    loss = word("hinge logistic squared", k)
    curve = ARGV[k + 2]
    set title loss." loss: ".word("'Pegasos, RBF SVM' 'logistic regression' 'kernel ridge'", k)
    if (k == 2) { set key vertical maxrows 1 at screen 0.5, 0.02 center bottom } else { unset key }
    plot curve using "excess":".bound" with lines linewidth 2 linecolor rgb INK title "bound", \
        ARG4 using "excess":(k == 2 ? column(".sqrt_bound") : NaN) with lines dashtype 2 linewidth 2 linecolor rgb RED title "square-root bound", \
        ARG1 using "excess_surrogate":(audited("synthetic")) with points pointtype 7 pointsize 0.7 linecolor rgb BLUE title "synthetic", \
        ARG1 using "excess_surrogate":(audited("redrawn")) with points pointtype 9 pointsize 0.9 linecolor rgb ORANGE title "redrawn labels", \
        ARG2 using "regret":(strcol("loss") eq loss ? column("regret_01") : NaN) with points pointtype 4 pointsize 1.2 linewidth 2 linecolor rgb GREEN title "wrong by a hair"
    unset ylabel
}
unset multiplot
