# arena-summary.tsv, arena-published.tsv.
WIDTH = 960; HEIGHT = 680
load "style.gnuplot"

# The published methods that are named: TabArena's name, ours, and the side of its point.
NAMED = '"TA-TABPFN-3 (default)" TabPFN-3 right' . \
    ' "AutoGluon 1.5 (extreme, 4h)" "AutoGluon 1.5" right  "AutoGluon 1.4 (best, 4h)" "AutoGluon 1.4" left' . \
    ' "REALTABPFN-V2.5 (tuned + ensemble)" RealTabPFN-2.5 right  "REALMLP_GPU (tuned + ensemble)" RealMLP right' . \
    ' "TABM_GPU (tuned + ensemble)" TabM right  "CAT (tuned + ensemble)" CatBoost left' . \
    ' "GBM (tuned + ensemble)" LightGBM left  "XGB (tuned + ensemble)" XGBoost left  "XRFM_GPU (tuned + ensemble)" xRFM right' . \
    ' "CAT (default)" CatBoost right  "XGB (default)" XGBoost right  "GBM (default)" LightGBM right' . \
    ' "RF (default)" "random forest" right  "RF (tuned + ensemble)" "random forest" left' . \
    ' "LR (default)" linear right  "KNN (default)" "nearest neighbours" right'
named(k, field) = word(NAMED, 3 * (k - 1) + field)
name_on(side) = (found = sum [k = 1:words(NAMED) / 3] (named(k, 1) eq strcol("method") && named(k, 3) eq side ? k : 0), \
    found ? named(found, 2) : "")

# A rating that is not finite has no place on the axis, and a time of 0 none on a log scale.
rating(name) = strstrt(strcol(name), "inf") ? NaN : column(name)
seconds(_) = column("median_seconds") > 0.01 ? column("median_seconds") : 0.01
has(text) = strstrt(strcol("method"), text) > 0
tuning(_) = has("(default)") ? 1 : has("(tuned)") ? 2 : 3
published(kind) = tuning(0) == kind ? rating("elo") : NaN
caption(_) = strcol("model")."\n".strcol("elo")

TABLES = cell(ARG1, 2, 2)
set title "Elo on ".TABLES." of TabArena's 51 tables, with one split of each"
set xlabel "median seconds a table (log scale). The published times are from other machines, some with GPUs.\n" . \
    "Bars are 95% intervals over tables. Ours were timed on ".cell(ARG1, 2, 15)
set ylabel "Elo"
set datafile missing NaN # gnuplot 5.4 crashes on a label at an undefined point, but skips a missing one
set logscale x
set autoscale xfix
set offsets graph 0.03, graph 0.03, 0, 0
set errorbars 0
set key inside right bottom opaque
LABEL = 'with labels font ",9" textcolor rgb 0x555555'
CAPTION = 'with labels font "DejaVu Sans Bold,8" textcolor rgb BLUE'
plot ARG2 using (seconds(0)):(published(1)) with points pointtype 6 linecolor rgb GREY title "published, at its defaults", \
    ARG2 using (seconds(0)):(published(2)) with points pointtype 8 pointsize 1.1 linecolor rgb GREY title "tuned", \
    ARG2 using (seconds(0)):(published(3)) with points pointtype 9 pointsize 1.2 linecolor rgb GREY title "tuned and ensembled", \
    ARG2 using (seconds(0)):(rating("elo")):(name_on("left")) @LABEL right offset -0.8, 0, \
    ARG2 using (seconds(0)):(rating("elo")):(name_on("right")) @LABEL left offset 0.8, 0, \
    ARG1 using (seconds(0)):(rating("elo")):(rating("low")):(rating("high")) with yerrorbars pointtype -1 linewidth 1.5 linecolor rgb BLUE, \
    ARG1 using (seconds(0)):(rating("elo")) with points pointtype 7 pointsize 1.4 linecolor rgb BLUE title "kp gp --kernel auto", \
    ARG1 using (seconds(0)):(rating("low")):(caption(0)) @CAPTION center offset 0, -0.6
