# The hinge and the logistic regrets over a range of scores, at η = 0.75.
HEIGHT = 560
load "style.gnuplot"
stats ARG2 using (column(".regret_01") > 0 ? column(".regret") : NaN) nooutput
set title "Regret at one point, where η = 0.75"
set xlabel "score f (wrong below 0)"
set ylabel "regret"
eval KEY_BELOW
set label "a linear logistic bound would need\nthe orange curve above the black\nline here; it falls to ".sprintf("%.2f", STATS_min) at 0.45, 0.95
set arrow from 0.4, 0.82 to -0.3, 0.42 linecolor rgb INK front
plot [-2:3] [-0.02:1.3] \
    ARG2 using ".pred":(column(".regret") < column(".regret_01") ? column(".regret") : NaN):".regret_01" \
        with filledcurves linecolor rgb 0xF6D5BF title "where the linear bound is false", \
    ARG1 using ".pred":".regret_01" with steps linewidth 2 linecolor rgb INK title "0–1", \
    ARG1 using ".pred":".regret" with lines linewidth 2 linecolor rgb BLUE title "hinge", \
    ARG2 using ".pred":".regret" with lines linewidth 2 linecolor rgb ORANGE title "logistic"
