# score on quantiles, totals and costs.
# shellcheck disable=SC2016
load helpers

quartiles() {
    table 'g w .y .pred .q=0.75 .q=0.25 .q=0.5 .mean' 'a 1 0.5 2 3 1 2 2' 'a 2 2 2 3 1 2 3' 'b 1 7 2 3 1 2 4'
}

# normal_draws LEVEL=Z...: 4,000 standard normal targets, with those quantiles.
normal_draws() {
    awk -v OFS='\t' -v given="$*" 'BEGIN {
        srand(1); n = split(given, pairs, " "); head = ".y\t.pred\t.sd"
        for (k = 1; k <= n; k++) { split(pairs[k], p, "="); head = head "\t.q=" p[1]; rest = rest "\t" p[2] }
        print head
        for (i = 0; i < 4000; i++) print sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()), 0, 1 rest }'
}

@test "pinball, crps, total_ratio and cost of quantiles, by hand" {
    quartiles | is_silent kp score --set all --cost-ratio 3 | tail -n 4 > out.tsv
    equal "$(cut -f 1 out.tsv | xargs)" 'pinball crps total_ratio cost'
    # The losses add up to 9.25, and a standard normal's densities at its quartiles to 1.03449543.
    near "$(cut -f 2 out.tsv)" '1.0277778 1.6815778 0.9473684 5.1666667' 1e-6
    near "$(quartiles | kp score --set all --by g | keep metric pinball | values value)" '0.375 2.3333333' 1e-6
}

@test "a weight is so many copies, and --cv and --of find their columns" {
    score='kp score --cost-ratio 3'
    same_output "quartiles | $score --set all --weight w | tail -n 4" "quartiles | sed 3p | $score --set all | tail -n 4" 1e-12
    same_output "quartiles | $score --set all" "quartiles | sed '1 { s/[.]pred/.cv/; s/[.]\([qm]\)/.cv_\1/g }' | $score --cv"
    same_output "quartiles | $score --set all" "quartiles | sed '1s/[.]\([pqm]\)/.a.\1/g' | $score --set all --of a"
}

@test "a normal has its closed forms, and an sd of 0 the absolute error" {
    table 'g .y .pred .sd' 'a 1.5 1.5 2' 'b 2.5 1.5 1' 'c 4.5 1.5 0' | kp score --set all --task regress --by g > out.tsv
    near "$(keep metric crps < out.tsv | values value)" '0.4673900 0.6024414 3' 1e-6
    near "$(keep g 'a|c' < out.tsv | keep metric pinball | values value)" '0.2467282 1.5' 1e-6
}

@test "the crps of a few true quantiles is that of the whole distribution" {
    normal_draws > normal.tsv
    normal_draws 0.1=-1.281552 0.5=0 0.9=1.281552 > three.tsv
    says 'different levels' kp score --set all --against normal.tsv < three.tsv > out.tsv
    near "$(fact crps < out.tsv)" 0 0.005
    equal "$(grep -c pinball out.tsv)" 0
    near "$(normal_draws 0.9=5 | kp score --set all --against normal.tsv | fact crps)" 0 0
    near "$(kp score --set all --curve quantiles < normal.tsv | values observed)" "$(seq 0.1 0.1 0.9)" 0.025
    kp score --set all --ci --resamples 100 < three.tsv | keep metric crps > out.tsv
    between 0.56419 "$(values low < out.tsv)" "$(values high < out.tsv)"
}

@test "the curve of quantiles gives both shares where targets tie" {
    table '.y .pred .q=0.5 .q=0.9' '0 1 0 2.5' '0 1 0 2.5' '0 1 0 2.5' '3 1 0 2.5' | kp score --set all --task regress --curve quantiles > out.tsv
    equal "$(sed -n 1p out.tsv | xargs)" 'level n observed low high below pinball'
    near "$(tail -n 2 out.tsv)" '0.5 4 0.75 0 0.954413 0 0.375  0.9 4 0.75 0.300642 0.954413 0.75 0.3' 1e-6
    quartiles | cut -f 3,4 | refuses 1 "needs columns '.q=LEVEL'.*--quantiles" kp score --curve quantiles
}

@test "the cost of two classes follows .class, and that of values names the level that it lacks" {
    table '.y .pred .class' '1 -1 1' '1 -1 0' '0 1 1' '0 -1 0' > in.tsv
    near "$(kp score --cost-ratio 5 < in.tsv | fact cost) $(cut -f 1,2 in.tsv | kp score --cost-ratio 5 | fact cost)" '1.5 2.75' 0
    near "$(quartiles | says 'conformal --quantiles 0.667 ' kp score --set all --cost-ratio 2 | fact cost)" 3.8333333 1e-6
    near "$(quartiles | sed 1s/0.75/0.667/ | is_silent kp score --set all --cost-ratio 2 | fact cost)" 3.8333333 1e-6
    table '.y .class' 'a a' 'b c' 'c c' | refuses 1 'cost ratio needs' kp score --cost-ratio 2
    refuses 2 --cost-ratio kp score --cost-ratio 0 < in.tsv
}

@test "the total of counts is that of .pred" {
    near "$(table '.y .pred' '0 1' '1 1' '3 1' | kp score --task count | fact total_ratio)" 0.75 1e-15
    equal "$(table '.y .pred' '0 1' '0 2' | kp score --task count | fact total_ratio)" NaN
}

@test "a level must be a number inside (0, 1), and occur once" {
    for level in 0 1 90 high ''; do
        quartiles | sed "1s/0.75/$level/" | refuses 1 "'.q=$level'.*above 0 and below 1" kp score
    done
    quartiles | sed 1s/0.75/0.50/ | refuses 1 'same level' kp score
}
