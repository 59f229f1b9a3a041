# suite.tsv, suite-summary.tsv.
TABLES = system(sprintf("tail -n +2 '%s' | cut -f 1 | uniq | xargs", ARG1))
MODELS = system(sprintf("tail -n +2 '%s' | cut -f 1 | xargs", ARG2))
HAS_BARS = system(sprintf("cut -f 4,9 '%s' | grep -c '^auto.[-0-9]' || true", ARG1)) + 0
WIDTH = 860; HEIGHT = 220 + 40 * words(TABLES)
load "style.gnuplot"

KNOWN = "auto blend gp-full xgboost-tuned catboost lightgbm"
array COLOUR[6] = [BLUE, GREEN, SKY, ORANGE, RED, GREY]
array SHAPE[6] = [7, 13, 6, 5, 9, 11]
place(name, list) = sum [i = 1:words(list)] (word(list, i) eq name ? i : 0)
look(k) = place(word(MODELS, k), KNOWN)
lane(k) = 0.7 * ((k - 0.5) / words(MODELS) - 0.5)
MEAN_ROW = words(TABLES) + 1.3
table_row(k) = strcol("model") eq word(MODELS, k) ? place(strcol("table"), TABLES) + lane(k) : NaN
mean_row(k) = strcol("model") eq word(MODELS, k) ? MEAN_ROW + lane(k) : NaN
# An end of the paired interval, in units of the rival's error.
reach(end) = 1 + column(end) * column("ratio") / column("error")

farthest(end) = strcol("model") eq "auto" && reach(end) > 0 ? reach(end) : column("ratio")
stats ARG1 using (farthest("low")):(farthest("high")) nooutput
LEFT = (STATS_min_x < 0.9 ? STATS_min_x : 0.9) / 1.03; RIGHT = (STATS_max_y > 1.1 ? STATS_max_y : 1.1) * 1.03
set title "Test error over that of ".cell(ARG2, 2, 2)
set xlabel "ratio (log scale); a win is left of 1, and a loss is in the shade".(HAS_BARS ? ". Bars are auto's 95% paired intervals" : "")
set logscale x
set xtics (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3, 5)
set ytics ("geometric mean" MEAN_ROW) scale 0
set for [t = 1:words(TABLES)] ytics add (word(TABLES, t) t)
set grid noytics
set object 1 rectangle from first 1, graph 0 to graph 1, graph 1 behind fillcolor rgb 0xF7F1EC
set for [t = 1:words(TABLES)] arrow from graph 0, first t + 0.5 to graph 1, first t + 0.5 nohead back \
    linecolor rgb (t < words(TABLES) ? 0xE8E8E8 : INK)
set arrow from first 1, graph 0 to first 1, graph 1 nohead back linecolor rgb INK
eval KEY_BELOW
plot [LEFT:RIGHT] [MEAN_ROW + 0.7:0.5] \
    for [k = 1:words(MODELS)] ARG1 using (reach("low")):(word(MODELS, k) eq "auto" ? table_row(k) : 0):(reach("high") - reach("low")):(0) \
        with vectors nohead linewidth 1.5 linecolor rgb BLUE, \
    for [k = 1:words(MODELS)] ARG1 using "ratio":(table_row(k)) \
        with points pointtype SHAPE[look(k)] pointsize 1.1 linecolor rgb COLOUR[look(k)] title word(MODELS, k), \
    for [k = 1:words(MODELS)] ARG2 using "mean_ratio":(mean_row(k)) \
        with points pointtype SHAPE[look(k)] pointsize 1.4 linecolor rgb COLOUR[look(k)]
