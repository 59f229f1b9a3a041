# kp plot: what each figure draws, and what it refuses.
load helpers

# stand_in COMMAND: a folder whose gnuplot is that command.
stand_in() {
    mkdir -p fake
    printf '#!/bin/sh\n%s\n' "$1" > fake/gnuplot
    chmod +x fake/gnuplot
    echo "$PWD/fake"
}

# script_of ARGUMENT...: what gnuplot is given for a picture.
script_of() {
    PATH=$(stand_in cat):$PATH kp plot "$@" --output script.svg && cat script.svg
}

# layer N: the rows of that layer of the script on stdin, between commas.
layer() {
    sed -n "/^[$]d$1 << END/,/^END/p" | sed '1d; $d' | paste -sd ,
}

# words ARGUMENT...: the texts in the SVG, one to a line. It must have nothing that XML forbids.
words() {
    kp plot "$@" --output figure.svg && iconv -f UTF-8 -t UTF-8 figure.svg > /dev/null &&
        ! grep -E '&#x|]]>' figure.svg >&2 &&
        sed -En '/<text/ { s/^\s*//; s/<[^>]*>//g; s/\xe2\x81\xa0//g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g; p }' figure.svg
}

@test "every kind draws as text, PNG and SVG, in silence and the same each time" {
    kp synth sine | kp split | kp gp --fixed > values
    classes | kp linear --lambda 0.001,0.1,10 --grid grid --quiet > labels
    table 'feature model value effect importance low high' 'a a 1 2 3 1 4' 'b b 2 1 1 0 2' > named
    for case in values:{predicted,residuals,band,fan,quantiles} labels:{map,reliability,roc} named:{importance,effect,scoreboard} grid:grid; do
        draw=(kp plot "${case#*:}" --input "${case%:*}")
        { "${draw[@]}" > text && "${draw[@]}" --output a.png && "${draw[@]}" --output a.svg && "${draw[@]}" --output b.svg; } 2> err
        equal "$(cat err)" ''
        between "$(wc -l < text)" 5 24
        equal "$(grep -c -e $'\f' -e ' $' text)" 0
        equal "$(head -c 4 a.png | tail -c 3)" PNG
        grep -q '</svg>' a.svg
        cmp a.svg b.svg
    done
}

@test "predicted and residuals draw the rows that score takes" {
    table '.y .pred .low .high .set' '1 2 0 3 train' '3 4 2 5 test' 'NA 5 4 6 test' '7 6 5 8 test' > in.tsv
    says '1 row has no target' script_of predicted < in.tsv > script
    equal "$(layer 0 < script) / $(layer 1 < script) / $(layer 2 < script)" '4 2 5,6 5 8 / 2 2,8 8 / 4 3,6 7'
    equal "$(script_of residuals --set train < in.tsv | layer 0)" '2 -1'
    equal "$(sed '1s/.pred/.a.pred/' in.tsv | script_of residuals --set train --of a | layer 0)" '2 -1'
}

@test "a bin of residuals has Student's interval" {
    table '.y .pred' '2 1' '4 2' '6 3' '8 4' '10 5' | script_of residuals > script
    near "$(layer 2 < script) $(layer 3 < script)" '3 1.036757 4.963243 3 3' 1e-6
}

@test "a .low and .high before .pred are the user's own, and are not drawn as its interval" {
    table 'x .low .high .y .pred .sd' '1 50 60 1 2 1' '2 70 80 4 3 1' > own.tsv
    cut -f 1,4- own.tsv > plain.tsv
    same_output 'script_of band < own.tsv' 'script_of band < plain.tsv'
    same_output 'script_of predicted < own.tsv' 'script_of predicted < plain.tsv'
}

@test "a fan pairs its levels from the outside in, along a column or the rank of the prediction" {
    table 'x .y .pred .q=0.9 .q=0.1 .q=0.5 .q=0.75' '7 5 30 9 2 4 6' '8 99 20 8 1 3 5' > in.tsv
    script_of fan < in.tsv > script
    equal "$(for k in 0 1 2 3 4; do layer $k < script; done | paste -sd /)" '1 1 8,2 2 9/1 1 5,2 2 6/2 5/1 21/1 3,2 4'
    equal "$(cut -f 1,3- in.tsv | script_of fan --x x | layer 2)" '7 4,8 3'
    equal "$(words fan < in.tsv | grep -c -x -e '10–90%' -e '10–75%' -e median -e 'off scale')" 4
    near "$(table '.pred .sd' '0 1' '1 2' | script_of fan | layer 0 | tr , ' ')" '1 -1.281552 1.281552 2 -1.563103 3.563103' 1e-6
    for kind in fan quantiles; do
        cut -f 1-3 in.tsv | refuses 1 "no columns '.q=LEVEL'.*--quantiles" kp plot $kind
        sed 1s/0.75/75/ in.tsv | refuses 1 'above 0 and below 1' kp plot $kind
        table '.y .pred .prob' '1 1 0.7' '0 1 0.6' | refuses 1 classifier kp plot $kind
    done
}

@test "a fan pools rows whose bands jump about" {
    seq 100 | awk 'BEGIN { print "x\t.pred\t.q=0.1\t.q=0.5\t.q=0.9" } { p = $1 % 2 * 10; print $1 "\t" p "\t" p - 1 "\t" p "\t" p + 1 }' > in.tsv
    equal "$(script_of fan --x x < in.tsv | layer 0 | cut -d , -f 1,2,10)" '1 -1 11,15.5 -1 11,100 -1 11'
}

@test "the quantiles' calibration is the same from rows as from score's curve, and allows for ties" {
    table 'g .y .pred .q=0.5 .q=0.9' 'a 0 1 0 2' 'a 0 1 0 2' 'b 0 1 0 2' 'b 3 1 0 2' > in.tsv
    same_output 'script_of quantiles < in.tsv' 'kp score --task regress --curve quantiles < in.tsv | script_of quantiles'
    equal "$(script_of quantiles < in.tsv | layer 3)" '0.5 0.5,0.9 0.75'
    equal "$(kp score --task regress --by g --curve quantiles < in.tsv | words quantiles | grep -c -x '[ab]')" 2
}

@test "a band is sorted, prefers .low and .high, and tells the sets apart" {
    table 'x .y .set .pred .sd' '2 5 test 4 1' '1 3 train 2 0' '3 NA train 6 2' > in.tsv
    script_of band < in.tsv > script
    near "$(layer 0 < script | tr , ' ')" '1 2 2 2 2.04 5.96 3 2.08 9.92' 1e-3
    equal "$(layer 1 < script) / $(layer 2 < script)" '1 3 / 2 5'
    equal "$(table 'a b .pred .sd .low .high' '0 1 2 9 1 3' '0 2 3 9 2 5' | script_of band --x b | layer 0)" '1 1 3,2 2 5'
}

@test "a map has cells for a grid, gaps and all, and otherwise points" {
    table 'a b .pred .sd' '0 0 1 5' '1 0 2 6' '0 1 3 7' > in.tsv
    equal "$(script_of map < in.tsv | layer 0)" '0 0 1,1 0 2,0 1 3,1 1 NaN'
    equal "$(script_of map --x b --value .sd < in.tsv | layer 0)" '0 0 5,1 0 7,0 1 6,1 1 NaN'
    table 'a b .pred' '0 0 1' '1 3 2' '2 1 3' | script_of map | grep -q 'with points.*palette'
}

@test "reliability has Wilson's intervals, from predictions as from score's curve" {
    near "$(table 'bin n predicted observed' '1 10 0.1 0' '2 20 0.5 0.25' | script_of reliability | layer 0 | tr , ' ')" \
        '0.1 0 0.277533 0.5 0.111862 0.468701' 1e-6
    classes | kp linear > in.tsv
    script_of reliability --bins 4 < in.tsv > a
    kp score --curve reliability --bins 4 < in.tsv | script_of reliability > b
    grep -q 'xlabel.*positive' a
    same_output 'grep -v xlabel a' 'grep -v xlabel b'
    table '.y .class .prob=a .prob=b .prob=c' 'a a .5 .25 .25' 'c b 0 1 0' > many.tsv
    equal "$(script_of reliability < many.tsv | layer 2)" '0.5 1,1 0'
    refuses 1 'two classes' kp plot roc < many.tsv
}

@test "the ROC's key has score's AUC, and each group's name" {
    classes | kp linear > in.tsv
    words roc < in.tsv | grep -Fx "AUC $(printf %.3f "$(kp score < in.tsv | fact auc)")"
    kp score --set all --by .set --curve roc < in.tsv | words roc > key
    grep -Fx "train: AUC $(printf %.3f "$(kp score --set train < in.tsv | fact auc)")" key
    grep -q '^test: AUC' key
    table 'g threshold fpr tpr' 'a inf 0 0' 'a 1 1 1' 'b inf NaN 0' 'b 1 NaN 1' | says "'b' has only one class" kp plot roc
}

@test "lists keep their order, one name to a line of text" {
    { table 'feature importance low high' && seq 73 | awk -v OFS='\t' '{ print "f" $1, $1, $1 - 1, $1 + 1 }'; } > in.tsv
    equal "$(kp plot importance < in.tsv | grep -o 'f[0-9]\+' | xargs)" "$(seq -f 'f%g' 73 -1 59 | xargs)"
    words importance --top 3 --xlabel loss < in.tsv | grep -Fx 'loss (top 3 of 73)'
    equal "$(table 'model value' 'm2 1' 'm3 5' 'm1 NaN' | kp plot scoreboard | grep -o 'm[0-9]' | xargs)" 'm2 m3 m1'
    equal "$(table 'value effect' 'v1 1' 'NA 2' 'v2 5' | kp plot effect | grep -oE 'v[0-9]|NA' | xargs)" 'v2 NA v1'
}

@test "an effect has a line for each class, and a level for a missing value" {
    table 'value class effect' '2 a 5' '1 a 4' 'NA a 7' '1 b 0' '2 b 1' | script_of effect > script
    equal "$(layer 0 < script) / $(layer 2 < script) / $(layer 4 < script)" '1 4,2 5 / 1 0,2 1 / 1 7,2 7'
}

@test "a grid marks its least error or its greatest score, over any further parameters" {
    table 'a b c cv_rmse' '1 1 1 5' '1 1 2 3' '2 1 1 NaN' '2 1 2 4' '1 2 1 NaN' '2 2 1 9' > in.tsv
    equal "$(script_of grid < in.tsv | layer 0)" '0 0 3,1 0 4,0 1 NaN,1 1 9'
    kp plot grid < in.tsv | grep -F '[3]'
    sed 1s/rmse/auc/ in.tsv | kp plot grid | grep -F '[9]'
    equal "$(table 'fixed a cv_auc' '1 10 0.7' '1 2 0.9' | script_of grid | layer 2)" '0 0.9'
}

@test "many points are thinned, and an outlier stays" {
    { table '.y .pred' && seq 100000 | awk '{ print ($1 == 777 ? 5000 : $1 % 97) "\t" $1 % 89 }'; } > in.tsv
    says 'drew [0-9]+ of 100000' script_of predicted < in.tsv | layer 1 | tr , '\n' > points
    between "$(wc -l < points)" 9000 12000
    grep -qx '65 5000' points
}

@test "one row and constant columns still give a figure" {
    for value in 0 7 -1e-300 1e99; do
        row="$value $value $value $value"
        for rows in 1 12; do
            for case in 'predicted:a b .y .pred' 'residuals:a b .y .pred' 'band:a .sd .y .pred' 'map:a b .y .pred' \
                'importance:feature importance low high' 'effect:value effect a b' 'grid:a b c cv_auc'; do
                { table "${case#*:}" && for _ in $(seq $rows); do table "$row"; done; } > in.tsv
                kp plot "${case%:*}" < in.tsv > text 2> err
                equal "$(cat err)" ''
                between "$(wc -l < text)" 4 30
            done
        done
    done
}

@test "ticks are plain numbers, and have an exponent only when tiny or huge" {
    table '.y .pred' '0 0' '400000 400000' | words predicted | grep -Fx 200000
    table '.y .pred' '0 0' '4e-5 4e-5' | words predicted | grep -Fx 2.0e-05
    table '.y .pred' '1000000.1 1000000.1' '1000000.5 1000000.5' | words predicted | grep -Fx 1000000.30
}

@test "text stays text" {
    # shellcheck disable=SC2016,SC1003
    for text in '`echo hi` $x @y' '"a" '\''b'\'' \n \' '5%s %d 100%' 'a_b^{c}' '<b>&amp; &#x ]]>' '+1 é 日本 \U+221E'; do
        printf 'value\tclass\teffect\n%s\t%s\t1\n' "$text" "$text" > in.tsv
        equal "$(words effect --title "$text" --xlabel "$text" --ylabel "$text" < in.tsv | grep -cFx -- "$text")" 5
    done
    printf 'model\tvalue\n%s\t1\n%%%s\t2\n' "$(printf 'é%.0s' {1..99})" "$(printf '日%.0s' {1..99})" > in.tsv
    words scoreboard --title $'a\nb\xff\x01' < in.tsv > texts
    grep -Fx "$(printf 'é%.0s' {1..31})…" texts
    grep -x '%\(日\)*…' texts
    grep -Fx 'a b��' texts
}

@test "bad input gets one line, and leaves the output file as it was" {
    echo old > out.png
    table 'a b c .y .pred' '1 2 3 4 5' '2 x 4 5 6' '3 3 3 7 1e200' > in.tsv
    while IFS=: read -r status pattern arguments; do
        read -ra arguments <<< "$arguments"
        refuses "$status" "$pattern" kp plot --output out.png "${arguments[@]}" < in.tsv
    done <<'END'
2:name the KIND:
2:must end in .png or .svg:roc --output out.pdf
2:--top has no effect on roc:roc --top 3
1:one feature.*--x:band
1:two features.*--x and --y:map
1:line 3, column 'b'.*not a finite number:band --x b
1:no column 'z' for --value:map --x a --y c --value z
1:line 4, column '.pred'.*too large:predicted
1:quantities.*plot predicted:roc
1:no column 'feature':importance
1:no column 'value':effect
1:no column 'model':scoreboard
1:'.pred', is not a score.*--grid:grid
END
    equal "$(cat out.png) $(echo out.*)" 'old out.png'
    classes | kp linear | refuses 1 'plot reliability' kp plot residuals
    classes | kp svm | refuses 1 'platt' kp plot reliability
    table '.y .pred' '1 1' '1 2' | refuses 1 'only one class' kp plot roc --positive 1
    table 'metric value' 'auc 1' | refuses 1 'score --curve' kp plot roc
    table 'a cv_auc' '1 NaN' | refuses 1 'missing in each' kp plot grid
}

@test "a gnuplot that is absent or fails gets one line, and the user's settings are not read" {
    table '.y .pred' '1 2' > in.tsv
    refuses 1 'install gnuplot-nox' env PATH=/nowhere "$KP_BUILD/bin/plot" predicted < in.tsv
    PATH=$(stand_in 'echo half; printf "plot\n  ^\nline 3: no memory\n\n" >&2; exit 1'):$PATH \
        refuses 1 'gnuplot.*line 3: no memory' kp plot predicted --output out.svg < in.tsv
    equal "$(find . -name 'out.svg*')" ''
    echo 'set label "mine" at screen 0.5, 0.5' > .gnuplot
    same_output "HOME='$PWD' kp plot predicted < in.tsv" 'kp plot predicted < in.tsv'
}

@test "text fits the terminal" {
    table '.y .pred' '1 2' '3 5' > in.tsv
    script -qec 'stty cols 120 rows 40; kp plot predicted --input in.tsv' /dev/null < /dev/null > text
    between "$(wc -L < text)" 110 119
    between "$(wc -l < text)" 30 38
}
